// Apart from the height, these report no gradient.
#include "terrain/masks/field_measures.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "params/fault.hpp"
#include "terrain/climate/climate.hpp"
#include "terrain/eval/arithmetic.hpp"
#include "terrain/eval/source.hpp"
#include "terrain/eval/stack.hpp"
#include "terrain/masks/materials.hpp"
#include "terrain/masks/measures.hpp"

namespace knoll::terrain {
namespace {

using params::InputError;
using params::Value;
using Kind = NamedField::Kind;

/// The water over one point.
struct Column {
  float height;
  float surface;
  float kind;
  float flow;
  float cover;
  float outfall;
  float hillside;
};

/// `value` picks what is wanted of a Column.
template <class Pick>
Node water_measure(const Context& context, Pick value) {
  const auto run = [value, sea_level = static_cast<float>(context.sea_level)](const Ground& ground,
                                                                              const Field& out) {
    const float* heights = ground.at().value;
    const Waters waters = ground.waters();
    const auto at_sea = [=](std::size_t i) {
      const float height = heights[i];
      const float kind = height < sea_level ? sea : dry;
      return Column{height, greater(height, sea_level), kind, 0, 0, sea_level, 0};
    };
    fill(out, 0);
    if (!waters)
      return each_point(out.count, [=](std::size_t i) { out.value[i] = value(at_sea(i)); });
    each_point(out.count, [=](std::size_t i) {
      const Column open = at_sea(i);
      const float kind = waters.kind[i];
      const float level = waters.level[i];
      const float flow = waters.flow[i];
      const float cover = waters.cover[i];
      const bool is_inland = (kind > 0) & (level > open.surface);
      const bool is_river = is_inland & (kind > 2.5F);
      out.value[i] =
          value(Column{open.height, is_inland ? level : open.surface, is_inland ? kind : open.kind,
                       is_river ? flow : 0, is_river ? cover : 0,
                       greater(waters.outfall[i], sea_level), waters.hillside[i]});
    });
  };
  return {run, {.cost = 0.6, .is_smooth = false, .reads = {{}}, .reads_waters = true}};
}

Node hillside_measure(const Context& context) {
  Node measure = water_measure(context, [](const Column& at) { return at.hillside; });
  measure.run = [rise = std::move(measure.run)](const Ground& ground, const Field& out) {
    rise(ground, out);
    Scratch scratch;
    const Field run = scratch.field(out.count, 0);
    fill(run, 1);
    angles_degrees(out.value, run.value, out.count, out.value);
  };
  return measure;
}

/// Throws if the materials are not painted yet, or none has the name.
std::vector<bool> materials_named(std::string_view name, const Context& context) {
  std::vector<bool> chosen;
  std::string names;
  for (const Material& material : context.painter->materials()) {
    chosen.push_back(material.name == name);
    names += (names.empty() ? "" : ", ") + params::quote(material.name);
  }
  if (std::ranges::count(chosen, true) > 0) return chosen;
  throw InputError("", fmt::format("no material is named {}; the world's materials are {}",
                                   params::quote(name), names));
}

void require_painter(const Context& context) {
  if (context.painter != nullptr) return;
  throw InputError("",
                   "materials are painted on the finished ground, so the masks of layers and "
                   "materials cannot read them; repeat that material's masks instead");
}

Node paint_measure(const Painter& painter, std::function<void(const Ground&, const Field&)> run) {
  Traits traits{.is_smooth = false};
  traits.include(painter.traits());
  return {std::move(run), std::move(traits)};
}

Node index_measure(const Painter& painter) {
  return paint_measure(painter, [&painter](const Ground& ground, const Field& out) {
    Scratch scratch;
    fill(out, 0);
    std::copy_n(painter.paint(scratch, ground).index, out.count, out.value);
  });
}

Node weight_measure(const Painter& painter, std::vector<bool> chosen) {
  return paint_measure(
      painter, [&painter, chosen = std::move(chosen)](const Ground& ground, const Field& out) {
        painter.share(ground, chosen, out);
      });
}

Node presence_measure(const Value& settings, const Context& context) {
  require_painter(context);
  Node index = index_measure(*context.painter);
  index.run = [run = std::move(index.run),
               chosen = materials_named(settings["name"].text, context)](const Ground& ground,
                                                                         const Field& out) {
    run(ground, out);
    for (float& value : std::span(out.value, out.count)) {
      value = chosen[static_cast<std::size_t>(value)] ? 1 : 0;
    }
  };
  return index;
}

void require_source(const NamedField& field, const Context& context) {
  using Needs = NamedField::Needs;
  if (field.needs == Needs::materials) require_painter(context);
  if (field.needs == Needs::drainage && !context.below_has_rivers) {
    throw InputError("",
                     fmt::format("{} comes from a drainage layer, and there is none {}", field.name,
                                 context.painter != nullptr ? "in this world" : "before this"));
  }
  if (field.needs == Needs::climate && context.climate == nullptr) {
    throw InputError("", field.name + " comes from a climate section, and this world has none");
  }
}

/// Places a fault at the mask's `name`.
template <class Compile>
auto blaming_name(Compile compile) {
  return [compile](const Value& settings, const Context& context) {
    try {
      return compile(settings, context);
    } catch (const InputError& error) {
      const Value& name = settings["name"].given ? settings["name"] : settings;
      throw InputError({{name.line, name.pointer, error.faults().front().cause}});
    }
  };
}

}  // namespace

Node field_measure(const NamedField& field, const Context& context) {
  require_source(field, context);
  switch (field.kind) {
    case Kind::surface:
      return water_measure(context, [](const Column& at) { return at.surface; });
    case Kind::depth:
      return water_measure(context, [](const Column& at) { return at.surface - at.height; });
    case Kind::water:
      return water_measure(context, [](const Column& at) { return at.kind; });
    case Kind::flow:
      return water_measure(context, [](const Column& at) { return at.flow; });
    case Kind::above_water:
      return water_measure(context, [](const Column& at) {
        return at.kind > 0 ? 0 : greater(at.height - at.outfall, 0);
      });
    case Kind::hillside:
      return hillside_measure(context);
    case Kind::rain:
      return context.climate->rain_measure();
    case Kind::temperature:
      return context.climate->temperature_measure();
    case Kind::slope:
      return context.below_has_gullies ? slope_by_differences() : slope_measure(0);
    case Kind::material:
      return index_measure(*context.painter);
    case Kind::weight:
      return weight_measure(*context.painter, materials_named(field.material(), context));
    default:
      return height_measure();
  }
}

Node river_cover_measure(const Context& context) {
  return water_measure(context, [](const Column& at) { return at.cover; });
}

SourceType field_type() {
  return {"field",
          "Any named field. A layer's mask sees the fields of the ground below it.",
          {params::text("name", 80, "One of " + field_names() + ".").otherwise("height")},
          blaming_name([](const Value& settings, const Context& context) {
            return field_measure(field_named(settings["name"].text), context);
          })};
}

SourceType material_type() {
  return {"material",
          "1 where the place has this material, and 0 elsewhere. It is for objects, since layers "
          "come before materials. `min` is 0.5 unless given.",
          {params::text("name", 64, "The material's name.").required()},
          blaming_name(presence_measure)};
}

}  // namespace knoll::terrain

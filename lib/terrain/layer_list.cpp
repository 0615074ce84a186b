#include "terrain/layer_list.hpp"

#include <algorithm>
#include <memory>

#include "terrain/eval/arithmetic.hpp"
#include "terrain/eval/mix.hpp"
#include "terrain/eval/source.hpp"
#include "terrain/layers/distortion.hpp"
#include "terrain/masks/mask_list.hpp"
#include "terrain/placed/raster_source.hpp"

namespace knoll::terrain {
namespace {

using namespace params;
using Joins = SourceType::Joins;

/// The first six are in the order of Mix.
const std::vector<std::string>& blend_names() {
  static const std::vector<std::string> names = {
      "add", "subtract", "multiply", "min", "max", "replace", "distort", "directional_distort"};
  return names;
}

std::vector<Param> blend_keys() {
  return {choice("blend", blend_names(),
                 "How it meets the ground below. The distortions move that ground sideways by the "
                 "layer's value in metres: in every direction, or along `direction`.")
              .otherwise("add"),
          number("direction", -3600, 3600, "For `directional_distort`: from +x toward +z.")
              .otherwise("0")
              .in("degrees")
              .usually(-180, 180)};
}

std::vector<Param> layer_keys() {
  return {number("opacity", 0, 1, "How much of its effect is used.").otherwise("1"),
          number("level", 0, 1e8,
                 "Acts on the ground as seen at this footprint, then puts the finer detail back.")
              .otherwise("0")
              .in("m")
              .usually(0, 2000),
          mask_list(), text("name", 256, "A label for people."), flag("mute", "Leave it out.")};
}

Param describe(const SourceType& type) {
  const std::vector<Param> own =
      type.joins == Joins::by_blend ? joined(type.keys, blend_keys()) : type.keys;
  return object(type.name, joined(own, layer_keys()), type.help).checked_by(type.check);
}

Node compile_group(const Value& settings, const Context& context) {
  const auto stack = std::make_shared<const Stack>(compile_layers(settings["layers"], context));
  Traits traits = stack->traits();
  traits.effort.replace(traits.cost, [stack](const Sampling& how) {
    return stack->effort_with(stack->size(), {.reads = {{}}}, how);
  });
  traits.setups.emplace_back([stack](const Extent& extent, const CostBelow&) {
    return stack->setup_cost(stack->size(), extent);
  });
  return {[stack](const Ground& ground, const Field& out) {
            stack->sample(ground.below().visit, stack->size(), ground.block(), out);
          },
          traits};
}

Node compile_body(const Value& layer, const Context& context) {
  if (layer.text == "group") return compile_group(layer, context);
  return type_of(layer, layer_types()).compile(layer, context);
}

Mix mix_of(const Value& layer) {
  if (const Value* blend = layer.find("blend")) {
    return static_cast<Mix>(std::ranges::find(blend_names(), blend->text) - blend_names().begin());
  }
  return type_of(layer, layer_types()).joins == Joins::by_adding ? Mix::add : Mix::replace;
}

/// Runs a layer that makes rivers, but leaves the waters as they were wherever its mask is 0.
void run_keeping_waters(const Node& body, const Ground& ground, const Field& mask,
                        const Field& out) {
  Scratch scratch;
  const auto now = ground.waters().arrays();
  const auto before = Waters(scratch, out.count).arrays();
  for (std::size_t k = 0; k < now.size(); ++k) std::copy_n(now[k], out.count, before[k]);
  body.run(ground, out);
  for (std::size_t k = 0; k < now.size(); ++k) {
    each_point(out.count, [=, fresh = now[k], old = before[k]](std::size_t i) {
      fresh[i] = mask.value[i] > 0 ? fresh[i] : old[i];
    });
  }
}

/// Whether a layer costs less than its masks, and usually adds nothing to a block.
bool is_slight(const Traits& layer, const Block& block) {
  return layer.is_sparse || (layer.widest_m > 0 && block.detail.hides(layer.widest_m));
}

bool is_level_zero(const Field& field) {
  for (int axis = 0; axis < field.axes; ++axis) {
    if (!is_zero({field.count, 0, field.gradient[axis]})) return false;
  }
  return is_zero(field);
}

/// Mixes in a layer that reads no ground, but leaves out the rows at either end of the block where
/// its mask is 0. Some row must have more.
void mix_where_masked(const Node& body, const Ground& ground, Mix how, const Field& mask,
                      float opacity, const Field& out) {
  const auto is_closed = [&](std::size_t row) {
    return std::all_of(mask.value + row, mask.value + row + lane_group,
                       [](float weight) { return weight == 0; });
  };
  std::size_t first = 0;
  std::size_t end = out.count;
  while (is_closed(first)) first += lane_group;
  while (is_closed(end - lane_group)) end -= lane_group;
  const std::size_t count = end - first;
  const Points points = ground.block().points.part(first, count);
  const Block block{points, ground.block().detail.from(first)};
  const Field below = out.part(first, count);
  Scratch scratch;
  const Field layer = scratch.field_like(below);
  body.run(Ground(ground.below(), block, below), layer);
  mix(how, below, layer, mask.part(first, count), opacity);
}

Node blended(Node body, Mix how, MaskList masks, float opacity) {
  // It replaces the ground, and may have no need to read it.
  if (body.watershed && masks.empty()) return body;
  const bool has_kinks = how == Mix::min || how == Mix::max;
  Traits traits{.cost = 0.2, .is_smooth = !has_kinks, .reads = {{}}};
  traits.include(body.traits);
  traits.include(masks.traits());
  traits.maps_heights = body.traits.maps_heights && masks.empty();
  auto watershed = body.watershed;
  const bool stands_alone = !masks.empty() && body.traits.reads.empty() &&
                            body.traits.resamples == 0 && !body.traits.reads_waters;
  auto run = [body = std::move(body), masks = std::move(masks), how, opacity, stands_alone](
                 const Ground& ground, const Field& out) {
    Scratch scratch;
    const Field layer = scratch.field_like(out);
    const bool runs_first =
        how == Mix::add && !masks.empty() && is_slight(body.traits, ground.block());
    if (runs_first) body.run(ground, layer);
    if (runs_first && is_level_zero(layer)) return;
    const Field mask = masks.empty() ? Field{} : scratch.field_like(out);
    if (!masks.empty() && !masks.weigh(ground, mask)) return;
    if (stands_alone && !runs_first && !ground.block().points.is_grid()) {
      return mix_where_masked(body, ground, how, mask, opacity, out);
    }
    if (body.watershed && ground.waters() && !masks.empty()) {
      run_keeping_waters(body, ground, mask, layer);
    } else if (!runs_first) {
      body.run(ground, layer);
    }
    mix(how, out, layer, mask, opacity);
  };
  return {std::move(run), traits, std::move(watershed)};
}

Node compile_layer(const Value& layer, const Context& context) {
  MaskList masks(layer["mask"], context);
  const float opacity = layer["opacity"].real();
  const Value* blend = layer.find("blend");
  if (blend == nullptr || !blend->text.ends_with("distort")) {
    // Only a raster knows where it has no data, and there it must do nothing whatever its blend.
    if (layer.text == "raster") {
      return blended(blended_raster(layer, context, mix_of(layer)), Mix::replace, std::move(masks),
                     opacity);
    }
    return blended(compile_body(layer, context), mix_of(layer), std::move(masks), opacity);
  }
  Distortion distortion{{}, std::move(masks), opacity, layer["direction"].number()};
  for (int axis = 0; axis < (blend->text == "distort" ? context.dims : 1); ++axis) {
    Context for_axis = context;
    for_axis.channel = context.channel * 3 + axis;
    distortion.channels.push_back(compile_body(layer, for_axis));
  }
  return distortion_step(std::move(distortion));
}

}  // namespace

Param layer_list() {
  std::vector<Param> types;
  for (const SourceType& type : layer_types()) types.push_back(describe(type));
  const std::string help = "A noise, a shape or a filter.";
  // A group's ground is not the world's, so rivers on it would have no sea to run to.
  std::vector<Param> groupable = types;
  std::erase_if(groupable, [](const Param& type) { return type.name == "drainage"; });
  const Param member = variant("layer", std::move(groupable), help).shared_as("grouped_layer");
  types.push_back(describe({"group",
                            "Layers built on their own ground of height 0, then used as one. "
                            "Groups do not nest.",
                            {list("layers", member, 0, most_layers, "Applied in order.")},
                            nullptr}));
  return list("layers", variant("layer", std::move(types), help).shared_as("layer"), 0, most_layers,
              "Applied in order to a ground of height 0. Between layers, heights are held within "
              "1e9 m of 0.")
      .required();
}

Stack compile_layers(const Value& list, Context context) {
  Stack stack;
  for (const Value& layer : list.items) {
    if (layer["mute"].flag() || layer["opacity"].number() == 0) continue;
    context.below_is_smooth = stack.traits().is_smooth;
    context.below_has_rivers = stack.has_rivers(stack.size());
    context.widest_below_m = stack.traits().widest_m;
    context.layers_below = {list.items.data(), &layer};
    stack.push(compile_layer(layer, context), layer["level"].number());
  }
  return stack;
}

}  // namespace knoll::terrain

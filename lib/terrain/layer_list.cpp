#include "terrain/layer_list.hpp"

#include <algorithm>
#include <memory>

#include "params/fault.hpp"
#include "terrain/blending.hpp"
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

/// A `level` puts the water back as it was, so a layer that moves or avoids water cannot have one.
void refuse_level_above_rivers(const Value& layer, const Context& context) {
  const Value& level = layer["level"];
  if (level.number() == 0 || !context.below_has_rivers) return;
  throw InputError({{level.line, level.pointer,
                     "would part the ground from its rivers and lakes; leave it out, or put the "
                     "layer before the drainage"}});
}

Node compile_layer(const Value& layer, const Context& context) {
  MaskList masks(layer["mask"], context);
  const float opacity = layer["opacity"].real();
  const Value* blend = layer.find("blend");
  const bool distorts = blend != nullptr && blend->text.ends_with("distort");
  if (distorts || layer.text == "flatten" || layer.text == "road")
    refuse_level_above_rivers(layer, context);
  if (!distorts) {
    const auto sea_level = static_cast<float>(context.sea_level);
    // Only a raster knows where it has no data, and there it must do nothing whatever its blend.
    if (layer.text == "raster") {
      return blended(blended_raster(layer, context, mix_of(layer)), Mix::replace, std::move(masks),
                     opacity, sea_level);
    }
    return blended(compile_body(layer, context), mix_of(layer), std::move(masks), opacity,
                   sea_level);
  }
  Distortion distortion{{},
                        std::move(masks),
                        opacity,
                        layer["direction"].number(),
                        context.dims == 3 && context.below_needs_surface};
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
    context.below_has_gullies = stack.traits().has_gullies;
    context.below_has_rivers = stack.has_rivers(stack.size());
    context.below_needs_surface = stack.traits().needs_surface;
    context.widest_below_m = stack.traits().widest_m;
    context.layers_below = {list.items.data(), &layer};
    stack.push(compile_layer(layer, context), layer["level"].number());
  }
  return stack;
}

}  // namespace knoll::terrain

// Waves cut the foot off steep land, which leaves a cliff over a platform, and they heap a beach
// onto gentle land. Both change the height by a function of the height.
#include "params/fault.hpp"
#include "terrain/eval/arithmetic.hpp"
#include "terrain/eval/source.hpp"
#include "terrain/eval/stencil.hpp"
#include "terrain/layers/lie.hpp"
#include "terrain/masks/measures.hpp"

namespace knoll::terrain {
namespace {

using namespace params;

constexpr float cliff_steepness = 3;
constexpr float beach_steepness = 0.06F;
constexpr float platform_depth_m = 1.5F;

struct Shore {
  float sea_level;
  float retreat_m;
  float beach_m;

  /// From anywhere that a cliff could be, one of four steps of this length ends in the open sea.
  float step_m() const { return 2 * retreat_m + 1; }

  /// Changes heights that the layers below step `index` have as the steps after it would.
  static void carry_up(const Ground& ground, std::size_t index, float* heights) {
    const auto& [stack, depth, visit] = ground.below();
    while (++index < depth) stack.carry(visit, index, ground.block(), heights);
  }

  /// Fades `exposed` out halfway up an estuary of the drainage at step `index`. Further up, a cliff
  /// would be cut behind the valley's floor, and leave the river between two moats. The open coast
  /// drains to the old sea that the valleys were cut for, and an estuary to its drowned river.
  void shelter_estuaries(const Ground& ground, std::size_t index, const Field& exposed) const {
    Scratch scratch;
    const Field old_sea = scratch.field_like(exposed);
    fill(old_sea,
         sea_level - static_cast<float>(ground.below().stack.step(index).traits.drowned_m));
    carry_up(ground, index, old_sea.value);
    each_point(exposed.count, [=, *this, outfall = ground.waters().outfall](std::size_t i) {
      const float drowned_m = greater(sea_level - old_sea.value[i], 0);
      exposed.value[i] *=
          saturate((sea_level - drowned_m / 2 + 1 - outfall[i]) / (drowned_m / 4 + 1));
    });
  }

  /// Fades it out inland. A low valley's sides can be steep however far off the sea is, so the
  /// distance is judged from the ground that the valleys were cut into.
  void shelter_inland(const Ground& ground, std::size_t index, const Field& exposed) const {
    const Block broad = ground.block().coarsened(4 * retreat_m);
    Scratch scratch;
    const Field uncut = scratch.field(exposed.count, broad.dims());
    Below{ground.below().stack, index, ground.below().visit}.sample(broad, uncut);
    carry_up(ground, index, uncut.value);
    float* rise = scratch.array(exposed.count);
    measure_rise(broad.points, uncut, rise);
    each_point(exposed.count, [=, *this](std::size_t i) {
      const float retreats = (uncut.value[i] - sea_level) / (rise[i] * retreat_m + 1e-6F);
      exposed.value[i] *= smoothstep(saturate(2 - retreats / 1.2F));
    });
  }

  /// With no drainage, fades it out unless a step ends in the sea, and half a step ends well on the
  /// way down to it. Without the second test, an inlet would be copied a step inland.
  void shelter_from_afar(const Ground& ground, const Lie& lie, const Field& exposed) const {
    each_point(exposed.count, [=, *this](std::size_t i) {
      const float depth_m = sea_level - lie.lowest_around[i];
      exposed.value[i] *= smoothstep(saturate(depth_m / (0.04F * step_m())));
    });
    if (is_zero(exposed)) return;
    Scratch scratch;
    const Stencil halfway = sample_around(scratch, ground, step_m() / 2, step_m() / 2);
    each_point(exposed.count, [=, *this, heights = ground.at().value](std::size_t i) {
      const float height = greater(heights[i] - sea_level, 0);
      const float lowest = halfway.lowest(i) - sea_level;
      exposed.value[i] *= smoothstep(saturate((0.6F * height - lowest) / (0.3F * height + 1)));
    });
  }

  /// How much of a cliff the waves cut at each point, from 0 to 1.
  const float* exposure(Scratch& scratch, const Ground& ground, const Lie& lie,
                        bool is_shown) const {
    const Field exposed = scratch.field(ground.block().count(), 0);
    each_point(exposed.count, [=, *this, heights = ground.at().value](std::size_t i) {
      // Land that holds up a river or a lake keeps its height, or the water would hang in the air.
      const float water_m = heights[i] - sea_level - lie.freeboard_m[i];
      exposed.value[i] = smoothstep(saturate(8 * lie.steepness[i] - 0.27F)) * saturate(1 - water_m);
    });
    if (lie.lowest_around != nullptr) shelter_from_afar(ground, lie, exposed);
    const auto& [stack, depth, visit] = ground.below();
    if (!is_shown || !stack.has_rivers(depth)) return exposed.value;
    std::size_t index = depth - 1;
    while (!stack.step(index).watershed) --index;
    shelter_estuaries(ground, index, exposed);
    if (!is_zero(exposed)) shelter_inland(ground, index, exposed);
    return exposed.value;
  }

  void operator()(const Ground& ground, const Field& out) const {
    copy(ground.at(), out);
    // No cliff is higher than its retreat, and neither it nor a beach changes the ground above it,
    // or the sea's floor below them.
    const auto [lowest, highest] = extent(out.value, out.count);
    if (lowest - sea_level > 1.01F * greater(retreat_m, 8 * beach_m) + 1) return;
    if (sea_level - highest > 1.01F * greater(platform_depth_m, 8 * beach_m) + 1) return;
    Scratch scratch;
    const Lie lie = lie_of(scratch, ground, sea_level, step_m());
    // Until the footprint shows a cliff as a line, it would only nibble at the coast.
    const Weights shown = ground.block().detail.fade(scratch, 2 * retreat_m + 100, out.count);
    const float* exposed = exposure(scratch, ground, lie, !shown.is_zero());
    float* rate = scratch.array(out.count);
    shown.apply([&](auto weight) {
      each_point(out.count, [=, *this](std::size_t i) {
        const float height = out.value[i] - sea_level;
        const float steepness = lesser(lie.steepness[i], 1) + 0.004F;
        const float top_m = weight(i) * retreat_m * steepness * exposed[i];
        const float face_m = top_m * steepness * (1.5F / cliff_steepness) + 1e-3F;
        const float climbed = saturate((height - top_m) / face_m + 1);
        const float platform = -lesser(platform_depth_m, 0.2F * top_m);
        const float cut_m = greater(height - platform, 0);
        const float cliff = height - cut_m * (1 - smoothstep(climbed));

        const float berm_m = weight(i) * beach_m * (1 - saturate(top_m * 0.2F));
        const float run_m = berm_m * lesser(steepness * (1 / beach_steepness), 1) + 1e-3F;
        const float reach_m = height < 0 ? -height : lie.freeboard_m[i];
        const float heaped = reach_m / (reach_m + run_m);
        const float near = saturate(1 - std::abs(height) / (8 * beach_m + 1e-3F));
        const float lift_m = berm_m * smoothstep(near);
        out.value[i] += (cliff - height) + (height < 0 ? -lift_m : lift_m) * heaped;
        rate[i] =
            (cut_m > 0 ? smoothstep(climbed) + cut_m * smoothstep_slope(climbed) / face_m : 1) +
            lift_m * (1 - heaped) / (reach_m + run_m);
      });
    });
    scale_gradient(out, rate);
    steepen_hillside(ground, rate);
  }
};

/// The height of a cliff goes by the steepness, so it would leap at every ledge and cut slots.
void refuse_strata_below(const Value& shore, const Context& context) {
  for (const Value& layer : context.layers_below) {
    if (layer.text != "strata" || layer["mute"].flag()) continue;
    throw InputError(
        {{shore.line, shore.pointer,
          "would cut slots along the ledges of the strata before it; put shore first"}});
  }
}

}  // namespace

SourceType shore_type() {
  return {
      "shore",
      "Sea cliffs where the coast is steep, and beaches where it is gentle. It goes before "
      "any `strata`.",
      {number("retreat", 0, 1e5, "How far the waves have cut back into steep land.")
           .otherwise("120")
           .in("m")
           .usually(0, 500),
       number("beach", 0, 100, "The height of a beach.").otherwise("1.5").in("m").usually(0, 5)},
      [](const Value& settings, const Context& context) {
        refuse_strata_below(settings, context);
        const Shore shore{static_cast<float>(context.sea_level), settings["retreat"].real(),
                          settings["beach"].real()};
        Traits traits = lie_traits(context, shore.step_m());
        traits.include({.cost = 1.5, .whole_at_m = shore.retreat_m + 50});
        // Only steep coasts read the ground below the rivers, so it is counted but not charged.
        if (context.below_has_rivers) {
          traits.resamples = traits.effort.replaced_resamples = 1;
        } else {
          traits.include({.resamples = 4, .effort = stencil_effort(shore.step_m() / 2)});
        }
        return Node{shore, std::move(traits)};
      },
      SourceType::Joins::by_replacing};
}

}  // namespace knoll::terrain

// Waves cut the foot off steep land, which leaves a cliff over a platform, and they heap a beach
// onto gentle land. Both change the height by a function of the height.
#include "terrain/eval/arithmetic.hpp"
#include "terrain/eval/source.hpp"
#include "terrain/layers/lie.hpp"
#include "terrain/water/watershed.hpp"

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

  /// From 1 on the open coast to 0 halfway up an estuary. Further up, a cliff would be cut behind
  /// the valley's floor, and leave the river between two moats. The open coast drains to the old
  /// sea that the valleys were cut for, and the sides of an estuary drain to its drowned river.
  const float* openness(Scratch& scratch, const Ground& ground) const {
    const auto& [stack, depth, visit] = ground.below();
    const Field open = scratch.field(ground.block().count(), 0);
    fill(open, 1);
    if (!stack.has_rivers(depth)) return open.value;
    std::size_t index = depth - 1;
    while (!stack.step(index).watershed) --index;
    const Field old_sea = scratch.field_like(open);
    fill(old_sea, stack.step(index).watershed->network().landform().sea_level);
    while (++index < depth) stack.carry(visit, index, ground.block(), old_sea.value);
    each_point(open.count, [=, *this, outfall = ground.waters().outfall](std::size_t i) {
      const float drowned_m = greater(sea_level - old_sea.value[i], 0);
      open.value[i] = saturate((sea_level - drowned_m / 2 + 1 - outfall[i]) / (drowned_m / 4 + 1));
    });
    return open.value;
  }

  void operator()(const Ground& ground, const Field& out) const {
    copy(ground.at(), out);
    // No cliff is higher than its retreat, and neither it nor a beach changes the ground above it,
    // or the sea's floor below them.
    const auto [lowest, highest] = extent(out.value, out.count);
    if (lowest - sea_level > 1.01F * greater(retreat_m, 8 * beach_m) + 1) return;
    if (sea_level - highest > 1.01F * greater(platform_depth_m, 8 * beach_m) + 1) return;
    Scratch scratch;
    const Lie lie = lie_of(scratch, ground, sea_level);
    const float* open = openness(scratch, ground);
    float* rate = scratch.array(out.count);
    // Until the footprint shows a cliff as a line, it would only nibble at the coast.
    ground.block().detail.fade(scratch, 2 * retreat_m + 100, out.count).apply([&](auto weight) {
      each_point(out.count, [=, *this](std::size_t i) {
        const float height = out.value[i] - sea_level;
        const float steepness = lesser(lie.steepness[i], 1) + 0.004F;

        // Land that holds up a river or a lake keeps its height, or the water would hang in the
        // air.
        const float water_m = height - lie.freeboard_m[i];
        const float exposed =
            smoothstep(saturate(8 * steepness - 0.3F)) * lesser(saturate(1 - water_m), open[i]);
        const float top_m = weight(i) * retreat_m * steepness * exposed;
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

}  // namespace

SourceType shore_type() {
  return {
      "shore",
      "Sea cliffs where the coast is steep, and beaches where it is gentle.",
      {number("retreat", 0, 1e5, "How far the waves have cut back into steep land.")
           .otherwise("120")
           .in("m")
           .usually(0, 500),
       number("beach", 0, 100, "The height of a beach.").otherwise("1.5").in("m").usually(0, 5)},
      [](const Value& settings, const Context& context) {
        const Shore shore{static_cast<float>(context.sea_level), settings["retreat"].real(),
                          settings["beach"].real()};
        Traits traits = lie_traits(context);
        traits.include({.cost = 1.5, .whole_at_m = shore.retreat_m + 50});
        return Node{shore, std::move(traits)};
      },
      SourceType::Joins::by_replacing};
}

}  // namespace knoll::terrain

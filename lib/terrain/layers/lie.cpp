#include "terrain/layers/lie.hpp"

#include "terrain/eval/stencil.hpp"
#include "terrain/masks/measures.hpp"

namespace knoll::terrain {
namespace {

/// Differences over a long step would copy a distant cliff onto level ground. So the steepness is
/// held to a multiple of what this share of the step finds.
constexpr float near_share = 0.125F;
constexpr float most_over_near = 4;

}  // namespace

Traits lie_traits(const Context& context, float step_m) {
  const bool is_dry = !context.below_has_rivers;
  Traits traits{.cost = 1,
                .is_smooth = false,
                .suits_grids = false,
                .reads = {{0, is_dry && step_m == 0}},
                .reads_waters = true,
                .changes_waters = true};
  if (is_dry && step_m > 0) {
    traits.include({.resamples = 4, .reach_m = step_m, .effort = stencil_effort(step_m / 2)});
    traits.include({.resamples = 4, .effort = stencil_effort(step_m / 2)});
  }
  return traits;
}

Lie lie_of(Scratch& scratch, const Ground& ground, float sea_level, float step_m) {
  const std::size_t count = ground.block().count();
  const float* heights = ground.at().value;
  float* freeboard_m = scratch.array(count);
  if (!ground.below().stack.has_rivers(ground.below().depth)) {
    each_point(count, [=](std::size_t i) { freeboard_m[i] = greater(heights[i] - sea_level, 0); });
    float* steepness = scratch.array(count);
    if (step_m == 0) {
      measure_rise(ground.block().points, ground.with_gradient(0), steepness);
      return {steepness, freeboard_m};
    }
    const Stencil around = sample_around(scratch, ground, step_m / 2, step_m);
    around.measure_rise(count, Weights{step_m}, steepness);
    float* near = scratch.array(count);
    sample_around(scratch, ground, step_m / 2, near_share * step_m)
        .measure_rise(count, Weights{near_share * step_m}, near);
    float* lowest = scratch.array(count);
    each_point(count, [=](std::size_t i) {
      steepness[i] = lesser(steepness[i], most_over_near * near[i]);
      lowest[i] = around.lowest(i);
    });
    return {steepness, freeboard_m, lowest};
  }
  each_point(count, [=, waters = ground.waters()](std::size_t i) {
    const float level = waters.kind[i] > 0 ? waters.level[i] : sea_level;
    freeboard_m[i] = greater(heights[i] - greater(greater(waters.outfall[i], level), sea_level), 0);
  });
  return {ground.waters().hillside, freeboard_m};
}

void steepen_hillside(const Ground& ground, const float* factor) {
  if (!ground.below().stack.has_rivers(ground.below().depth)) return;
  each_point(ground.block().count(), [=, hillside = ground.waters().hillside](std::size_t i) {
    hillside[i] *= std::abs(factor[i]);
  });
}

void level_hillside(const Ground& ground, const Field& weight) {
  if (!ground.waters()) return;
  each_point(weight.count, [=, hillside = ground.waters().hillside](std::size_t i) {
    hillside[i] *= 1 - weight.value[i];
  });
}

}  // namespace knoll::terrain

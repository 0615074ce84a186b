#include "terrain/layers/lie.hpp"

#include "terrain/masks/measures.hpp"

namespace knoll::terrain {

Traits lie_traits(const Context& context) {
  return {.cost = 1,
          .is_smooth = false,
          .suits_grids = false,
          .reads = {{0, !context.below_has_rivers}},
          .reads_waters = true,
          .changes_hillside = true};
}

Lie lie_of(Scratch& scratch, const Ground& ground, float sea_level) {
  const std::size_t count = ground.block().count();
  const float* heights = ground.at().value;
  float* freeboard_m = scratch.array(count);
  if (!ground.below().stack.has_rivers(ground.below().depth)) {
    float* steepness = scratch.array(count);
    measure_rise(ground.block().points, ground.with_gradient(0), steepness);
    each_point(count, [=](std::size_t i) { freeboard_m[i] = greater(heights[i] - sea_level, 0); });
    return {steepness, freeboard_m};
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

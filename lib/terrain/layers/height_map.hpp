// Filters whose new height depends on the old height alone.
#pragma once

#include "terrain/eval/source.hpp"
#include "terrain/eval/stack.hpp"

namespace knoll::terrain {

struct Mapped {
  float height;
  float slope;  ///< of the new height with respect to the old
};

/// Multiplies the gradient of `below` by slope(i), into `out`.
template <class Slope>
void chain_gradient(const Field& below, const Slope& slope, const Field& out) {
  for (int axis = 0; axis < out.axes; ++axis) {
    each_point(out.count, [slope, to = out.gradient[axis], from = below.gradient[axis]](
                              std::size_t i) { to[i] = slope(i) * from[i]; });
  }
}

/// A node from a function of one height that returns Mapped.
template <class Map>
Node height_map(Map map, bool is_smooth) {
  const auto run = [map](const Ground& ground, const Field& out) {
    const float* below = ground.at().value;
    chain_gradient(
        ground.at(), [=](std::size_t i) { return map(below[i]).slope; }, out);
    each_point(out.count, [=](std::size_t i) { out.value[i] = map(below[i]).height; });
  };
  return {run, {.cost = 0.2, .is_smooth = is_smooth, .reads = {{}}, .maps_heights = true}};
}

/// Holds heights within low..high. As a step of its own it works in place.
Node clamp_heights(float low, float high);

}  // namespace knoll::terrain

// The rivers and lakes at each point of a block, which travel up the stack beside the heights.
#pragma once

#include <array>

#include "terrain/eval/arithmetic.hpp"

namespace knoll::terrain {

/// The values of the `water` field.
enum WaterKind { dry, sea, lake, river };

/// The `outfall` of a point that drains to no river or lake.
inline constexpr float no_outfall = -1e9F;

/// Water keeps its level whatever later layers do to the ground, so a point is wet only if its
/// `level` ends up above its height.
struct Waters {
  Waters() = default;
  Waters(Scratch& scratch, std::size_t count)
      : kind(scratch.array(count)),
        level(scratch.array(count)),
        flow(scratch.array(count)),
        cover(scratch.array(count)),
        outfall(scratch.array(count)),
        hillside(scratch.array(count)) {}

  std::array<float*, 6> arrays() const { return {kind, level, flow, cover, outfall, hillside}; }
  void clear(std::size_t count) const {
    for (float* values : arrays()) fill({count, 0, values}, values == outfall ? no_outfall : 0);
  }
  explicit operator bool() const { return kind != nullptr; }

  float* kind = nullptr;      ///< dry, lake or river
  float* level = nullptr;     ///< of that water's surface
  float* flow = nullptr;      ///< of a river, in cubic metres a second
  float* cover = nullptr;     ///< the share of the footprint that a river takes, for pictures
  float* outfall = nullptr;   ///< the level of the river or lake that the point drains to
  float* hillside = nullptr;  ///< the rise per metre that the valley's side was given
};

}  // namespace knoll::terrain

// A road's surface, and how much it replaces the ground, over a block.
#pragma once

#include <span>

#include "terrain/placed/roadway.hpp"

namespace knoll::terrain {

struct Paving {
  const Roadway& roadway;
  double half_width_m;
  double falloff_m;

  /// Wiggles that are slight beside the road's width would cost time, and could not be seen.
  double least_tolerance_m() const { return half_width_m / 64; }

  /// Writes the weight, which is 1 on the road, and the height wherever that is above 0. Returns
  /// false, and leaves both unset, if the road is nowhere near. Only otherwise does it call
  /// `profile`, which gives the height at each station.
  bool pave(const Block& block, const std::function<std::span<const float>()>& profile,
            const Field& height, const Field& weight) const;
};

}  // namespace knoll::terrain

// How the land lies at each point, for layers that add detail without disturbing its water.
#pragma once

#include <cmath>

#include "terrain/eval/stack.hpp"

namespace knoll::terrain {

struct Lie {
  /// The rise per metre. Above a drainage layer it is that of the `hillside` field.
  const float* steepness;
  /// The height over the water that the point drains to, and 0 in water.
  const float* freeboard_m;
  /// The lowest of the heights that differences were taken from, or null if none were.
  const float* lowest_around = nullptr;
};

/// What a layer must declare to call lie_of() with the same step.
Traits lie_traits(const Context& context, float step_m);

/// With no drainage below, the steepness comes from the heights `step_m` to each side. If that is
/// 0, it comes from the gradient, which leaps at a crease.
Lie lie_of(Scratch& scratch, const Ground& ground, float sea_level, float step_m);

/// Tells the layers and materials above that the ground is now `factor` times as steep.
void steepen_hillside(const Ground& ground, const float* factor);
/// Tells them that it is now level where `weight` is 1.
void level_hillside(const Ground& ground, const Field& weight);

/// The share of a change of height to keep, so that it stays well within the freeboard.
inline float share_within(float change_m, float freeboard_m) {
  const float room_m = 0.6F * freeboard_m;
  return room_m / std::sqrt(room_m * room_m + change_m * change_m + 1e-12F);
}

}  // namespace knoll::terrain

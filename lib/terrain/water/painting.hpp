// Turns reaches into ground and water at any points.
#pragma once

#include <span>

#include "terrain/water/brush.hpp"

namespace knoll::terrain {

/// A point to paint.
struct Spot {
  Vec at;  ///< settled on the level's lattice
  float ground;
  float footprint_m;
};

/// A ball that holds some spots.
struct Ball {
  Vec centre;
  double radius_m;

  static Ball around(std::span<const Spot> spots);
};

/// `valleys` must hold every reach within hillside_reach of a spot, and `wide` every wide channel
/// that touches one. It is quickest when spots that are near in the list are near on the ground.
void paint(const Canvas& canvas, ReachList valleys, ReachList wide, std::span<const Spot> spots,
           std::span<Painted> out);

}  // namespace knoll::terrain

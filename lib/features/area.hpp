// A rectangle of the ground, for working out what sampling it costs.
#pragma once

#include <algorithm>

#include "terrain/terrain.hpp"

namespace knoll::features {

/// In units of x and z.
struct Area {
  double west;
  double north;
  double east;
  double south;

  bool is_empty() const { return west > east || north > south; }

  /// Of `count` samples spread over it, at a footprint in units of x and z.
  terrain::Extent extent(const terrain::Terrain& terrain, double count, double footprint,
                         bool is_grid) const {
    const double scale = terrain.ground_scale((north + south) / 2);
    // As in Extent::of(), the edge nearest the equator gives the size.
    const double widest = terrain.ground_scale(std::min(std::max(north, 0.0), south));
    return {count, footprint * scale, (east - west) * widest, (south - north) * widest, is_grid};
  }
};

}  // namespace knoll::features

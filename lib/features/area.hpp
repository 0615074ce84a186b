// A rectangle of the ground, for working out what sampling it costs.
#pragma once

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
    return terrain.extent({west, north, east, south}, count, footprint, is_grid);
  }
};

}  // namespace knoll::features

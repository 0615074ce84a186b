// Turns reaches into ground and water at any points.
#pragma once

#include <memory>
#include <span>

#include "terrain/water/palette.hpp"

namespace knoll::terrain {

/// Some rows of a palette, with all of its wide channels and deltas.
struct Swatch {
  std::shared_ptr<const Palette> palette;
  std::size_t first_row = 0;
  std::size_t last_row = 0;
};

/// Between them the swatches must hold every reach within hillside_reach of a point, in the order
/// of their pages, and every wide channel and delta that touches one.
void paint(const Canvas& canvas, std::span<const Swatch> swatches, const Cluster& cluster);

}  // namespace knoll::terrain

// Turns reaches into ground and water at any points.
#pragma once

#include <span>
#include <vector>

#include "terrain/water/channel.hpp"
#include "terrain/water/flank.hpp"
#include "terrain/water/page.hpp"

namespace knoll::terrain {

/// Some reaches, ready to be painted. It points to none of them.
struct Palette : Region {
  Palette(const Canvas& canvas, ReachList valleys, std::span<const Reach> wide = {});
  Palette(const Canvas& canvas, const Page& page);

  std::size_t bytes() const;

  std::vector<Flank> flanks;
  std::vector<Channel> channels;
  LineBounds flank_bounds;
  LineBounds channel_bounds;
  std::vector<Delta> deltas;
  CellSet made;  ///< the cells that its page had
};

/// Between them the palettes must hold every reach within hillside_reach of a point, in the order
/// of their pages, and every wide channel and delta that touches one.
void paint(const Canvas& canvas, std::span<const Palette* const> palettes, const Cluster& cluster);

}  // namespace knoll::terrain

// The first half of refining a level: the rivers that it was given are cut shorter, and bent.
#pragma once

#include <vector>

#include "terrain/water/bedrock.hpp"
#include "terrain/water/landform.hpp"

namespace knoll::terrain {

/// No point of a reach moves further than this many of the finer level's cells.
inline constexpr double greatest_bend = 0.9;
/// A reach's pieces depend only on the reaches within this many of those cells of its line.
inline constexpr double bend_sight = 2 * greatest_bend;

/// The pieces of each reach of `coarser` that may come within `window`. The ends of a reach stay
/// where they are, at their levels, and no two pieces cross. `coarser` must hold every reach within
/// bend_sight of those.
std::vector<Reach> bend_reaches(ReachList coarser, const Window& window, const Lattice& lattice,
                                const Landform& landform, const Bedrock& bedrock);

/// Gives each river that starts in `window` the room within which its channel may curve and
/// meander. `pieces` must hold every reach within longest_reach + bend_sight of the window.
void fit_channels(std::vector<Reach>& pieces, const Window& window, double cell_m,
                  const Landform& landform);

}  // namespace knoll::terrain

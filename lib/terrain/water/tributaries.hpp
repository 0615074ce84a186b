// The second half of refining a level: new valleys grow into the gaps between the old ones.
#pragma once

#include <vector>

#include "terrain/water/stand.hpp"

namespace knoll::terrain {

/// A new reach depends only on the sites within this many cells of its head: there are three steps,
/// and each looks one link further.
inline constexpr double tributary_sight = 3 * longest_reach;

/// Adds the new reaches that start in `window` to `reaches`, which holds the bent ones that come
/// within tributary_sight + site_clearance of it. `coarser` gives the ground that they are cut
/// into.
void grow_tributaries(ReachList coarser, const Window& window, const Lattice& lattice,
                      const Landform& landform, const Bedrock& bedrock,
                      std::vector<Reach>& reaches);

}  // namespace knoll::terrain

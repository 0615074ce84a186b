// Follows a river network downstream.
#pragma once

#include <vector>

#include "terrain/water/network.hpp"

namespace knoll::terrain {

/// A place on the middle line of a valley.
struct Station {
  Vec at;
  float level;  ///< of the water, or of the floor where the valley is dry
  float flow;   ///< 0 where it is dry
};

/// Stations along a reach from `first_share` of the way, with its foot last. There are enough to
/// follow its channel.
void add_stations(const Reach& reach, const Landform& landform, float first_share,
                  std::vector<Station>& stations);

using Route = std::vector<Station>;

/// The way from `start`, whose surface is at `surface_m`, to the sea or to a lake with no outlet.
/// It starts at `level`, and moves to coarser ones if it would take more than about `most_steps`.
/// It is empty if `start` lies on a scrap of land too small to have a valley.
Route trace(const Network& network, const Bedrock& bedrock, const Vec& start, float surface_m,
            int level, int most_steps);

}  // namespace knoll::terrain

// How deep and how steep a new valley is, given where it drains to.
#pragma once

#include "terrain/water/stand.hpp"

namespace knoll::terrain {

struct Sinking {
  const Landform& landform;
  float cell_m;
  float base_m;  ///< the level of the lowest ground

  /// The valley at a site that drains to a spot whose heights are settled.
  ReachEnd valley(const Spot& site, const Spot& receiver, float distance_m) const;

  /// The valley at a stem that nothing drains to, which is shallower than it made ready for.
  ReachEnd source(const Spot& stem) const;
};

}  // namespace knoll::terrain

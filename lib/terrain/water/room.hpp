// Each reach may bend within a kite around its line. Neighbours share out the space between them by
// their flows, so no two kites overlap and no two rivers cross.
#pragma once

#include <vector>

#include "terrain/water/neighbours.hpp"
#include "terrain/water/reach.hpp"

namespace knoll::terrain {

class Crowd {
 public:
  /// No reach is longer than `longest_m`, and no kite is wider than `widest_m` on either side.
  /// A kite depends only on the reaches within twice that of its line.
  Crowd(ReachList reaches, const Window& window, double longest_m, double widest_m);

  /// A kite no wider than `wanted_m`.
  Room room_for(const Reach& reach, double wanted_m) const;

 private:
  ReachList reaches_;
  double longest_m_;
  double widest_m_;
  std::vector<Vec> middles_;
  Neighbours neighbours_;
};

}  // namespace knoll::terrain

// A step that reads the ground below at a displaced point.
#pragma once

#include <vector>

#include "terrain/masks/mask_list.hpp"

namespace knoll::terrain {

struct Distortion {
  std::vector<Node> channels;  ///< metres along each axis, or one channel along the direction
  MaskList masks;
  float opacity;
  double direction_degrees;
  bool keeps_to_sphere;
};

Node distortion_step(Distortion distortion);

}  // namespace knoll::terrain

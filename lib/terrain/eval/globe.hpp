// Places on a sphere world, along the axes that Points uses.
#pragma once

#include <array>

#include "math/mercator.hpp"

namespace knoll::terrain {

using Triple = std::array<double, 3>;

/// Unit vectors at one place.
struct GlobeFrame {
  Triple east;
  Triple south;
  Triple up;
};

inline GlobeFrame frame_at(double x, double z) {
  const math::SinCos lon = math::sincos_degrees(math::longitude_of_x(x));
  const math::SinCos lat = math::sincos_latitude(z);
  return {{-lon.sin, lon.cos, 0},
          {lat.sin * lon.cos, lat.sin * lon.sin, -lat.cos},
          {lat.cos * lon.cos, lat.cos * lon.sin, lat.sin}};
}

}  // namespace knoll::terrain

// Places on a sphere world, along the axes that Points uses.
#pragma once

#include <array>

#include "math/mercator.hpp"
#include "terrain/eval/places.hpp"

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

/// The x and z of the first place in a list.
inline std::array<double, 2> map_position(const Places& list, Surface surface) {
  if (!list.is_lonlat) return {list.east[0], list.south[0]};
  const double limit = surface == Surface::sphere ? math::polar_latitude : math::map_edge_latitude;
  return {math::x_of_longitude(list.east[0]), math::z_of_latitude(list.south[0], limit)};
}

}  // namespace knoll::terrain

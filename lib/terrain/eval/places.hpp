// Where to sample, and how finely. A view: the caller keeps the coordinates alive.
#pragma once

#include <cstddef>
#include <span>

namespace knoll::terrain {

enum class Surface { plane, sphere };

struct Places {
  using Axis = std::span<const double>;

  Axis east;   ///< x, or longitudes in degrees
  Axis south;  ///< z, or latitudes in degrees
  double footprint = 0;
  bool is_grid = false;  ///< every pairing, row by row, rather than east[i] with south[i]
  bool is_lonlat = false;
  bool true_footprint = false;  ///< in true metres, rather than in units of x and z

  static Places points(Axis x, Axis z, double footprint) { return {x, z, footprint}; }
  static Places grid(Axis column_x, Axis row_z, double footprint) {
    return {column_x, row_z, footprint, true};
  }
  static Places lonlat_points(Axis lon, Axis lat, double footprint) {
    return {lon, lat, footprint, false, true};
  }
  static Places lonlat_grid(Axis column_lon, Axis row_lat, double footprint_m) {
    return {column_lon, row_lat, footprint_m, true, true, true};
  }

  std::size_t size() const { return is_grid ? east.size() * south.size() : east.size(); }
};

}  // namespace knoll::terrain

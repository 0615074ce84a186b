// Cesium's tiles: EPSG:4326, two squares at level 0, numbered from the south-west.
#pragma once

#include <cstdint>

namespace knoll::grid {

struct GeographicTile {
  static constexpr int max_level = 22;
  /// Along each side. Cesium's error estimate for a level assumes 65 vertices.
  static constexpr int cells = 64;

  int level = 0;
  std::int64_t x = 0;
  std::int64_t y = 0;

  static std::int64_t columns_at(int level) { return std::int64_t{2} << level; }
  static std::int64_t rows_at(int level) { return std::int64_t{1} << level; }

  double step_degrees() const;
  /// North to south between vertices, in true metres.
  double step_m() const;
  /// Of the vertex that many steps east of the west edge.
  double longitude(int column) const;
  /// Of the vertex that many steps north of the south edge. It stops at the poles.
  double latitude(int row) const;
};

}  // namespace knoll::grid

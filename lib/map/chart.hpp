// A world's places laid on the flat map, in x and z.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "assets/assets.hpp"
#include "map/frame.hpp"

namespace knoll::map {

struct Figure {
  std::string name;  ///< the GeoJSON feature's, or else its place's
  mvt::Shape shape;
  /// A point, a line, or a polygon's rings with the outer one first. On a sphere they run on past
  /// 180 degrees, so that they have no jump.
  std::vector<std::vector<Position>> paths;
  std::array<double, 4> bounds;
  bool is_label = false;     ///< a point within a polygon, at which to write its name
  bool is_unrolled = false;  ///< it runs on past both sides of the map, and so needs no copies
};

/// It is the same at every seed.
struct Chart {
  Chart(const std::vector<assets::Place>& places, bool is_sphere);
  std::size_t bytes() const;

  std::vector<Figure> figures;
};

}  // namespace knoll::map

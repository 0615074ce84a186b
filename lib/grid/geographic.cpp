#include "grid/geographic.hpp"

#include <algorithm>
#include <cmath>

#include "math/mercator.hpp"

namespace knoll::grid {

double GeographicTile::step_degrees() const { return std::ldexp(180.0 / cells, -level); }

double GeographicTile::step_m() const { return math::x_of_longitude(step_degrees()); }

double GeographicTile::longitude(int column) const {
  return static_cast<double>(x * cells + column) * step_degrees() - 180;
}

double GeographicTile::latitude(int row) const {
  return std::clamp(static_cast<double>(y * cells + row) * step_degrees() - 90, -90.0, 90.0);
}

}  // namespace knoll::grid

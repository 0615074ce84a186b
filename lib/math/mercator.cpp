#include "math/mercator.hpp"

#include <algorithm>

namespace knoll::math {

double z_of_latitude(double degrees, double limit) {
  const double sine = sincos_degrees(std::clamp(degrees, -limit, limit)).sin;
  return earth_radius_m / 2 * log((1 - sine) / (1 + sine));
}

double latitude_of_z(double z) {
  const SinCos latitude = sincos_latitude(z);
  return atan2(latitude.sin, latitude.cos) / radians_per_degree;
}

SinCos sincos_latitude(double z) {
  const double north = exp(-z / earth_radius_m);
  const double south = 1 / north;
  return {(north - south) / (north + south), 2 / (north + south)};
}

}  // namespace knoll::math

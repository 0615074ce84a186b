// Web Mercator with the northing negated: x runs east and z south, in metres at the equator.
#pragma once

#include "math/elementary.hpp"

namespace knoll::math {

inline constexpr double earth_radius_m = 6378137;
inline constexpr double circumference_m = 2 * pi * earth_radius_m;
/// Where the square map ends.
inline constexpr double map_edge_latitude = 85.0511287798066;

/// A pole has no finite z; this latitude is about a metre from it.
inline constexpr double polar_latitude = 89.99999;

inline double x_of_longitude(double degrees) { return degrees / 360 * circumference_m; }
inline double longitude_of_x(double x) { return x / circumference_m * 360; }

/// Latitudes beyond `limit` are clamped to it.
double z_of_latitude(double degrees, double limit = map_edge_latitude);
double latitude_of_z(double z);

/// Sine and cosine of the latitude at z. On a globe the cosine is true metres per unit of x or z.
SinCos sincos_latitude(double z);

}  // namespace knoll::math

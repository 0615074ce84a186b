// Elementary functions built from + - * / and sqrt alone, good to a few units in the last place.
// The C library's versions differ between CPUs, so nothing that decides a reply may call them.
#pragma once

namespace knoll::math {

inline constexpr double pi = 3.14159265358979323846;
inline constexpr double radians_per_degree = pi / 180;

struct SinCos {
  double sin;
  double cos;
};

/// Exact at multiples of 90 degrees, and periodic to the bit.
SinCos sincos_degrees(double degrees);

inline SinCos sincos(double radians) { return sincos_degrees(radians / radians_per_degree); }

/// The argument is clamped to [-700, 700].
double exp(double x);

/// Needs x > 0.
double log(double x);

/// In radians; 0 at the origin.
double atan2(double y, double x);

}  // namespace knoll::math

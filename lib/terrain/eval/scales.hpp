// Two rules of thumb that rivers and the climate share.
#pragma once

#include <cmath>

namespace knoll::terrain {

/// Close to e to the power x, and gentler far from 0.
inline float gentle_exp(float x) { return x + std::sqrt(1 + x * x); }

/// A cell of about a twentieth of the widest feature on a plane. It is a power of two, so that a
/// small edit of the ground does not move every river and desert.
inline double cell_to_suit(double widest_m, double least_m) {
  if (widest_m == 0) return 2048;
  double cell_m = least_m;
  while (cell_m < 65536 && cell_m * 24 < widest_m) cell_m *= 2;
  return cell_m;
}

}  // namespace knoll::terrain

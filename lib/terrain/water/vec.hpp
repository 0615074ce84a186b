// Positions and directions along the axes that Points uses. On a plane the third is 0.
#pragma once

#include <algorithm>
#include <cmath>

namespace knoll::terrain {

struct Vec {
  double x = 0;
  double y = 0;
  double z = 0;

  bool operator==(const Vec&) const = default;
  Vec operator+(const Vec& other) const { return {x + other.x, y + other.y, z + other.z}; }
  Vec operator-(const Vec& other) const { return {x - other.x, y - other.y, z - other.z}; }
  Vec operator*(double scale) const { return {x * scale, y * scale, z * scale}; }
};

inline double dot(const Vec& a, const Vec& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
inline double square(const Vec& a) { return dot(a, a); }
inline double length(const Vec& a) { return std::sqrt(dot(a, a)); }
/// The zero vector stays zero.
inline Vec direction(const Vec& a) { return a * (1 / (length(a) + 1e-30)); }

/// Compiles to no branch, where std::clamp may.
inline double held(double x, double low, double high) {
  const double above = x > low ? x : low;
  return above < high ? above : high;
}

inline Vec cross(const Vec& a, const Vec& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

}  // namespace knoll::terrain

// The cells of one level of a river network: squares on the plane, or on each face of a cube that
// is blown up into the sphere. Cells only say where to look. Every distance is measured in space,
// so nothing changes at the edge of a face.
#pragma once

#include <compare>
#include <cstdint>
#include <numbers>
#include <span>
#include <vector>

#include "math/hash.hpp"
#include "math/mercator.hpp"
#include "terrain/water/vec.hpp"

namespace knoll::terrain {

struct Cell {
  int face = 0;
  std::int64_t row = 0;
  std::int64_t column = 0;

  auto operator<=>(const Cell&) const = default;  // NOLINT(modernize-use-nullptr)
};

/// A rectangle of cells on one face, both corners included.
struct CellSpan {
  Cell first;
  Cell last;
};

/// The ground within `margin_m` of a level rectangle, as seen from straight above its centre. That
/// view never lengthens a distance, so growing a window by d takes in all ground within d of it.
struct Window {
  Vec centre;
  Vec across;
  Vec down;
  double half_across_m = 0;
  double half_down_m = 0;
  double margin_m = 0;

  Window grown(double more_m) const {
    return {centre, across, down, half_across_m, half_down_m, margin_m + more_m};
  }

  double area_m2() const {
    return 4 * half_across_m * half_down_m + 4 * margin_m * (half_across_m + half_down_m) +
           std::numbers::pi * margin_m * margin_m;
  }

  /// Whether `point` lies in the window grown by `more_m`.
  bool holds(const Vec& point, double more_m = 0) const {
    const Vec offset = point - centre;
    const double u = std::max(std::abs(dot(offset, across)) - half_across_m, 0.0);
    const double v = std::max(std::abs(dot(offset, down)) - half_down_m, 0.0);
    return u * u + v * v <= (margin_m + more_m) * (margin_m + more_m);
  }
};

/// A node that a cell offers, at a random place in or just beside it.
struct Site {
  Vec at;
  std::uint64_t id;
};

/// The `part`th (0 to 3) of several independent numbers from 0 to 1 in one hash.
inline float chance(std::uint64_t hash, int part) {
  return static_cast<float>(hash >> (16 * part) & 0xffff) / 0x10000;
}
/// The same from -1 to 1.
inline float swing(std::uint64_t hash, int part) { return 2 * chance(hash, part) - 1; }

class Lattice {
 public:
  /// A site may lie up to this many cells outside its own.
  static constexpr double site_overhang = 0.2;

  /// Level 0, with cells of about `cell_m`.
  Lattice(int dims, double cell_m, std::uint64_t seed);

  /// The next level, whose cells are half as wide.
  Lattice halved() const;

  bool is_sphere() const { return cells_a_side_ > 0; }
  /// Of a face; 0 on the plane.
  std::int64_t cells_a_side() const { return cells_a_side_; }
  /// On a sphere, the mean.
  double cell_m() const { return cell_m_; }

  /// No part of a cell is further than this from its middle.
  double cell_radius_m() const { return (is_sphere() ? 0.92 : 0.71) * cell_m_; }

  Site site(const Cell& cell) const;
  Vec middle(const Cell& cell) const;
  /// As much of a square of cells as lies on the face of its first cell.
  CellSpan square_from(const Cell& first, int side) const;
  Cell cell_of(const Vec& point) const;

  Vec up(const Vec& point) const { return is_sphere() ? direction(point) : Vec{0, 0, 1}; }
  /// The point moved onto the surface, and then to whole multiples of a tiny step. The difference
  /// of two such points up to 16 cells apart is exact as a float, whatever it is measured from.
  Vec settled(const Vec& point) const {
    const Vec level = point * (is_sphere() ? math::earth_radius_m / length(point) : 1);
    // Adding this leaves no bits below the step.
    const double large = step_m_ * 0x1.8p52;
    return {(level.x + large) - large, (level.y + large) - large, (level.z + large) - large};
  }

  Window around(const Vec& centre, double radius_m) const;
  /// The smallest rectangle that holds the points and has two sides along `across`.
  Window holding(std::span<const Vec> points, const Vec& across) const;
  Window covering(const CellSpan& span) const;
  /// Cells that include all those that the window touches, in order of face.
  std::vector<CellSpan> cells_under(const Window& window) const;

 private:
  Vec point_at(int face, double row, double column) const;
  double index_of(double tangent) const;

  std::int64_t cells_a_side_ = 0;
  double cell_m_;
  double step_m_;
  std::uint64_t seed_;
};

}  // namespace knoll::terrain

// A block of positions in double, held as one array an axis. On a plane the axes are x and z. On a
// sphere they are metres from its centre: toward longitude 0, toward 90 east, toward the north
// pole.
#pragma once

#include <array>
#include <span>

#include "terrain/eval/scratch.hpp"

namespace knoll::terrain {

using Coordinates = std::array<double*, 3>;
using Directions = std::array<float*, 3>;

/// The most rows in a block that is cut from a grid and is lane_group wide.
inline constexpr std::size_t patch_rows = 32;

class Points {
 public:
  /// Any points; the caller fills coordinates(). `count` is a multiple of lane_group.
  Points(Scratch& scratch, int dims, std::size_t count);

  /// A grid on the plane, row by row. Its width is padded by repeating the last column.
  Points(Scratch& scratch, std::span<const double> columns, std::span<const double> rows);

  /// Each of `from` moved by shift[axis] along every axis.
  Points(Scratch& scratch, const Points& from, std::span<const Field> shift);

  Points(Points&&) = default;

  /// A view of some whole groups of lanes. It is not for a grid on the plane.
  Points part(std::size_t first, std::size_t count) const;

  int dims() const { return dims_; }
  std::size_t count() const { return count_; }

  bool is_grid() const { return !columns_.empty(); }
  /// Both are aligned, and readable up to their padded length.
  std::span<const double> columns() const { return columns_; }
  std::span<const double> rows() const { return rows_; }

  /// A grid's are worked out when first asked for.
  const Coordinates& coordinates() const;

  /// On a sphere, for a grid lane_group wide: the third coordinate of each row, with lane_group
  /// more that are readable after the last. Otherwise null.
  const double* row_levels = nullptr;

  /// On a sphere, the unit vector away from its centre.
  const Directions& up() const;

 private:
  Points(const Points&) = default;

  int dims_;
  std::size_t count_;
  std::span<const double> columns_;
  std::span<const double> rows_;
  Coordinates coordinates_ = {};
  Directions up_ = {};
  mutable bool has_coordinates_ = true;
  mutable bool has_up_ = false;
};

/// Level directions at each point, along the points' axes.
struct Compass {
  Directions east = {};
  Directions south = {};
};

/// They are unit vectors, except that they shrink to zero at the poles wherever the cosine of the
/// latitude is under `polar_cosine`, so that nothing moved along them tears there.
Compass compass_at(Scratch& scratch, const Points& points, float polar_cosine = 1e-12F);

}  // namespace knoll::terrain

#include "terrain/noise/placement.hpp"

#include "terrain/eval/arithmetic.hpp"
#include "terrain/eval/each_point.hpp"

namespace knoll::terrain {
namespace {

/// The turn of the globe that brings anchor + offset to the anchor, and the direction `turn` from
/// east there to east.
Placement::Matrix globe_turn(const std::vector<double>& anchor, const std::vector<double>& offset,
                             math::SinCos turn) {
  const GlobeFrame from = frame_at(anchor[0] + offset[0], anchor[1] + offset[1]);
  const GlobeFrame to = frame_at(anchor[0], anchor[1]);
  Placement::Matrix matrix;
  for (int row = 0; row < 3; ++row) {
    for (int column = 0; column < 3; ++column) {
      const double east = turn.cos * from.east[column] + turn.sin * from.south[column];
      const double south = turn.cos * from.south[column] - turn.sin * from.east[column];
      matrix[row][column] =
          to.east[row] * east + to.south[row] * south + to.up[row] * from.up[column];
    }
  }
  return matrix;
}

}  // namespace

std::vector<params::Param> placement_keys() {
  using namespace params;
  return {numbers("offset", 2, -1e9, 1e9, "Moves the pattern by x and z.")
              .otherwise("0,0")
              .in("m")
              .usually(-10000, 10000),
          numbers("anchor", 2, -1e9, 1e9, "The x and z that rotation and scale keep in place.")
              .otherwise("0,0")
              .in("m")
              .usually(-10000, 10000),
          number("rotation", -3600, 3600, "Turns the pattern from +x toward +z.")
              .otherwise("0")
              .in("degrees")
              .usually(-180, 180),
          number("scale", 1e-3, 1e6, "Widens the pattern and its warp, but not its amplitude.")
              .otherwise("1")
              .logarithmic()
              .usually(0.1, 10)};
}

Placement::Placement(const params::Value& settings, int dims) {
  const std::vector<double>& offset = settings["offset"].numbers;
  const std::vector<double>& anchor = settings["anchor"].numbers;
  const math::SinCos turn = math::sincos_degrees(settings["rotation"].number());
  const double scale = settings["scale"].number();
  is_identity_ = turn.cos == 1 && turn.sin == 0 && scale == 1 && offset[0] == 0 && offset[1] == 0;
  keeps_grids_ = turn.sin == 0;
  if (dims == 2) {
    matrix_ = {{{turn.cos, turn.sin, 0}, {-turn.sin, turn.cos, 0}}};
    before_ = {offset[0] + anchor[0], offset[1] + anchor[1], 0};
    after_ = {anchor[0], anchor[1], 0};
  } else {
    matrix_ = globe_turn(anchor, offset, turn);
  }
  for (Triple& row : matrix_) {
    for (double& entry : row) entry /= scale;
  }
}

Points Placement::apply(Scratch& scratch, const Points& points) const {
  if (points.is_grid() && keeps_grids_) {
    const auto placed = [&](std::span<const double> positions, int axis) {
      auto* out = scratch.array<double>(positions.size());
      for (std::size_t i = 0; i < positions.size(); ++i) {
        out[i] = matrix_[axis][axis] * (positions[i] - before_[axis]) + after_[axis];
      }
      return std::span<const double>(out, positions.size());
    };
    return {scratch, placed(points.columns(), 0), placed(points.rows(), 1)};
  }
  Points placed(scratch, points.dims(), points.count());
  const Coordinates& from = points.coordinates();
  const double* third = from[points.dims() - 1];  // times 0 on a plane
  for (int axis = 0; axis < points.dims(); ++axis) {
    each_point(points.count(), [=, to = placed.coordinates()[axis], row = matrix_[axis],
                                before = before_, after = after_[axis]](std::size_t i) {
      to[i] = row[0] * (from[0][i] - before[0]) + row[1] * (from[1][i] - before[1]) +
              row[2] * third[i] + after;
    });
  }
  return placed;
}

void Placement::pull_back(const Field& out) const {
  if (out.axes == 0) return;
  Scratch scratch;
  const Field inner = scratch.field_like(out);
  copy(out, inner);
  const float* third = inner.gradient[out.axes - 1];
  for (int axis = 0; axis < out.axes; ++axis) {
    const auto entry = [&](int row) { return static_cast<float>(matrix_[row][axis]); };
    each_point(out.count, [=, x = entry(0), y = entry(1), z = entry(2)](std::size_t i) {
      out.gradient[axis][i] = x * inner.gradient[0][i] + y * inner.gradient[1][i] + z * third[i];
    });
  }
}

}  // namespace knoll::terrain

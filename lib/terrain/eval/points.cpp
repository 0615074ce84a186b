#include "terrain/eval/points.hpp"

#include <algorithm>
#include <cmath>

#include "terrain/eval/each_point.hpp"

namespace knoll::terrain {
namespace {

const double* padded_copy(Scratch& scratch, std::span<const double> axis) {
  auto* copy = scratch.array<double>(axis.size());
  std::fill(std::copy(axis.begin(), axis.end(), copy), copy + padded(axis.size()), axis.back());
  return copy;
}

}  // namespace

Points::Points(Scratch& scratch, int dims, std::size_t count) : dims_(dims), count_(count) {
  for (int axis = 0; axis < dims; ++axis) {
    coordinates_[axis] = scratch.array<double>(count);
    if (dims == 3) up_[axis] = scratch.array(count);
  }
}

Points::Points(Scratch& scratch, std::span<const double> columns, std::span<const double> rows)
    : Points(scratch, 2, padded(columns.size()) * rows.size()) {
  columns_ = {padded_copy(scratch, columns), padded(columns.size())};
  rows_ = {padded_copy(scratch, rows), rows.size()};
  has_coordinates_ = false;
}

Points::Points(Scratch& scratch, const Points& from, std::span<const Field> shift)
    : Points(scratch, from.dims(), from.count()) {
  for (int axis = 0; axis < dims_; ++axis) {
    each_point(count_, [to = coordinates_[axis], start = from.coordinates()[axis],
                        by = shift[axis].value](std::size_t i) { to[i] = start[i] + by[i]; });
  }
}

Points Points::part(std::size_t first, std::size_t count) const {
  Points view = *this;
  view.count_ = count;
  for (int axis = 0; axis < dims_; ++axis) {
    view.coordinates_[axis] += first;
    if (dims_ == 3) view.up_[axis] += first;
  }
  if (row_levels != nullptr) view.row_levels += first / lane_group;
  return view;
}

const Coordinates& Points::coordinates() const {
  if (has_coordinates_) return coordinates_;
  const std::size_t width = columns_.size();
  for (std::size_t row = 0; row < rows_.size(); ++row) {
    std::ranges::copy(columns_, coordinates_[0] + row * width);
    std::fill_n(coordinates_[1] + row * width, width, rows_[row]);
  }
  has_coordinates_ = true;
  return coordinates_;
}

const Directions& Points::up() const {
  if (has_up_) return up_;
  each_point(count_, [position = coordinates_, up = up_](std::size_t i) {
    const auto x = static_cast<float>(position[0][i]);
    const auto y = static_cast<float>(position[1][i]);
    const auto z = static_cast<float>(position[2][i]);
    const float inverse = 1 / std::sqrt(x * x + y * y + z * z + 1e-30F);
    up[0][i] = x * inverse;
    up[1][i] = y * inverse;
    up[2][i] = z * inverse;
  });
  has_up_ = true;
  return up_;
}

Compass compass_at(Scratch& scratch, const Points& points, float polar_cosine) {
  const std::size_t count = points.count();
  Compass compass;
  for (int axis = 0; axis < points.dims(); ++axis) {
    compass.east[axis] = scratch.array(count);
    compass.south[axis] = scratch.array(count);
    std::fill_n(compass.east[axis], count, axis == 0 ? 1.0F : 0.0F);
    std::fill_n(compass.south[axis], count, axis == 1 ? 1.0F : 0.0F);
  }
  if (points.dims() == 2) return compass;
  each_point(count, [=, up = points.up()](std::size_t i) {
    const float square = up[0][i] * up[0][i] + up[1][i] * up[1][i];
    const float inverse = 1 / greater(std::sqrt(square), polar_cosine);
    compass.east[0][i] = -up[1][i] * inverse;
    compass.east[1][i] = up[0][i] * inverse;
    compass.south[0][i] = up[2][i] * up[0][i] * inverse;
    compass.south[1][i] = up[2][i] * up[1][i] * inverse;
    compass.south[2][i] = -square * inverse;
  });
  return compass;
}

}  // namespace knoll::terrain

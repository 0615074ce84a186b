#include "terrain/water/lattice.hpp"

#include <array>

#include "math/mercator.hpp"

namespace knoll::terrain {
namespace {

constexpr double radius_m = math::earth_radius_m;
constexpr double face_side_m = 1.4472 * radius_m;  // the root of a sixth of the sphere's area

/// A site lies up to this share of a cell from its middle, along each axis. Rows are also shifted
/// in turn, as in a honeycomb, since on a square lattice valleys line up with the axes.
constexpr double site_jitter = 0.4;
constexpr double row_shift = 0.25;
static_assert(site_jitter + row_shift - 0.5 < Lattice::site_overhang);

/// A face is stretched by t = u / sqrt(k - (k - 1) u^2), which with this k is close to equal
/// angles.
constexpr double stretch = 1.6;

struct Face {
  Vec out;
  Vec across;
  Vec down;
};

constexpr std::array<Face, 6> faces = {{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
                                        {{-1, 0, 0}, {0, 0, 1}, {0, 1, 0}},
                                        {{0, 1, 0}, {0, 0, 1}, {1, 0, 0}},
                                        {{0, -1, 0}, {1, 0, 0}, {0, 0, 1}},
                                        {{0, 0, 1}, {1, 0, 0}, {0, 1, 0}},
                                        {{0, 0, -1}, {0, 1, 0}, {1, 0, 0}}}};

int face_of(const Vec& point) {
  const double x = std::abs(point.x);
  const double y = std::abs(point.y);
  const double z = std::abs(point.z);
  if (x >= y && x >= z) return point.x < 0 ? 1 : 0;
  if (y >= z) return point.y < 0 ? 3 : 2;
  return point.z < 0 ? 5 : 4;
}

std::int64_t whole(double index) {
  const auto toward_zero = static_cast<std::int64_t>(index);
  return toward_zero - (static_cast<double>(toward_zero) > index ? 1 : 0);
}

}  // namespace

Lattice::Lattice(int dims, double cell_m, std::uint64_t seed) : cell_m_(cell_m), seed_(seed) {
  if (dims == 3) {
    cells_a_side_ = whole(face_side_m / cell_m + 0.5);
    cell_m_ = face_side_m / static_cast<double>(cells_a_side_);
  }
  int exponent = 0;
  std::frexp(cell_m_, &exponent);
  step_m_ = std::ldexp(1.0, exponent - 20);
}

Lattice Lattice::halved() const {
  Lattice finer = *this;
  finer.cells_a_side_ *= 2;
  finer.cell_m_ /= 2;
  finer.step_m_ /= 2;
  finer.seed_ = math::mix(seed_, 1);
  return finer;
}

Vec Lattice::point_at(int face, double row, double column) const {
  if (!is_sphere()) return {column * cell_m_, row * cell_m_, 0};
  const auto tangent = [this](double index) {
    const double u = 2 * index / static_cast<double>(cells_a_side_) - 1;
    return u / std::sqrt(stretch - (stretch - 1) * u * u);
  };
  const auto& [out, across, down] = faces[face];
  return out + across * tangent(column) + down * tangent(row);
}

double Lattice::index_of(double tangent) const {
  const double u = tangent * std::sqrt(stretch / (1 + (stretch - 1) * tangent * tangent));
  return (u + 1) / 2 * static_cast<double>(cells_a_side_);
}

Site Lattice::site(const Cell& cell) const {
  const std::uint64_t id = math::mix(seed_ + cell.face + 8 * cell.row, cell.column);
  const double row = static_cast<double>(cell.row) + 0.5 + site_jitter * swing(id, 0);
  const double column = static_cast<double>(cell.column) + 0.5 + site_jitter * swing(id, 1) +
                        (cell.row % 2 == 0 ? row_shift : -row_shift);
  return {settled(point_at(cell.face, row, column)), id};
}

Vec Lattice::middle(const Cell& cell) const {
  const Vec point = point_at(cell.face, static_cast<double>(cell.row) + 0.5,
                             static_cast<double>(cell.column) + 0.5);
  return is_sphere() ? point * (radius_m / length(point)) : point;
}

CellSpan Lattice::square_from(const Cell& first, int side) const {
  const auto last = [&](std::int64_t index) {
    return (is_sphere() ? std::min(index + side, cells_a_side_) : index + side) - 1;
  };
  return {first, {first.face, last(first.row), last(first.column)}};
}

Cell Lattice::cell_of(const Vec& point) const {
  if (!is_sphere()) return {0, whole(point.y / cell_m_), whole(point.x / cell_m_)};
  const int face = face_of(point);
  const auto index = [&](const Vec& axis) {
    const double tangent = dot(point, axis) / dot(point, faces[face].out);
    return std::clamp<std::int64_t>(whole(index_of(tangent)), 0, cells_a_side_ - 1);
  };
  return {face, index(faces[face].down), index(faces[face].across)};
}

Window Lattice::around(const Vec& centre, double radius) const {
  if (!is_sphere()) return {centre, {1, 0, 0}, {0, 1, 0}, 0, 0, radius};
  const Vec vertical = up(centre);
  const Vec across = direction(cross(faces[face_of(centre)].down, vertical));
  return {vertical * radius_m, across, cross(vertical, across), 0, 0, radius};
}

Window Lattice::holding(std::span<const Vec> points, const Vec& across) const {
  const auto framed = [&](const Vec& centre) {
    Window window = around(centre, 0);
    const Vec down = cross(up(centre), across);
    if (square(down) == 0) return window;
    window.down = direction(down);
    window.across = cross(window.down, up(centre));
    return window;
  };
  // Each gives the middle of the points along one axis of a window, and how far they spread.
  const auto measured = [&](const Window& window, const Vec& axis) {
    double low = 1e30;
    double high = -1e30;
    for (const Vec& point : points) {
      low = std::min(low, dot(point - window.centre, axis));
      high = std::max(high, dot(point - window.centre, axis));
    }
    return std::pair{axis * ((low + high) / 2), std::max(high, -low)};
  };
  const Window rough = framed(points[points.size() / 2]);
  Window window = framed(rough.centre + measured(rough, rough.across).first +
                         measured(rough, rough.down).first);
  window.half_across_m = measured(window, window.across).second;
  window.half_down_m = measured(window, window.down).second;
  return window;
}

Window Lattice::covering(const CellSpan& span) const {
  const auto between = [](std::int64_t first, std::int64_t last, double share) {
    return static_cast<double>(first) + static_cast<double>(last + 1 - first) * share;
  };
  std::vector<Vec> outline;
  for (const double down : {0.0, 0.5, 1.0}) {
    for (const double across : {0.0, 0.5, 1.0}) {
      outline.push_back(
          settled(point_at(span.first.face, between(span.first.row, span.last.row, down),
                           between(span.first.column, span.last.column, across))));
    }
  }
  // The margin covers the bulge of an edge between the points that are looked at.
  return holding(outline, outline[5] - outline[3]).grown(0.2 * cell_m_);
}

std::vector<CellSpan> Lattice::cells_under(const Window& window) const {
  const double half_across_m = window.half_across_m + window.margin_m;
  const double half_down_m = window.half_down_m + window.margin_m;
  if (!is_sphere()) {
    const Vec half = {half_across_m, half_down_m, 0};
    return {{cell_of(window.centre - half), cell_of(window.centre + half)}};
  }
  // Seen from the sphere's centre, a rectangle that touches it is a convex shape on every face.
  const double sine_squared =
      (half_across_m * half_across_m + half_down_m * half_down_m) / (radius_m * radius_m);
  const double widening = 1 / std::sqrt(std::max(1 - sine_squared, 1e-6));
  const double last = static_cast<double>(cells_a_side_) - 1;
  std::vector<CellSpan> spans;
  for (int face = 0; face < 6; ++face) {
    const auto& [out, across, down] = faces[face];
    // No part of a face is further than 54.8 degrees from its middle.
    if (dot(window.centre, out) / radius_m < 0.577 - 1.1 * std::sqrt(sine_squared)) continue;
    std::array<double, 2> low = {2, 2};
    std::array<double, 2> high = {-2, -2};
    for (int k = 0; k < 4; ++k) {
      const Vec corner =
          window.centre +
          window.across * (widening * (k % 2 == 0 ? half_across_m : -half_across_m)) +
          window.down * (widening * (k < 2 ? half_down_m : -half_down_m));
      const double depth = dot(corner, out);
      for (int axis = 0; axis < 2; ++axis) {
        const double tangent = dot(corner, axis == 0 ? down : across) / std::max(depth, 1.0);
        low[axis] = std::min(low[axis], depth > 1 ? tangent : -2);
        high[axis] = std::max(high[axis], depth > 1 ? tangent : 2);
      }
    }
    if (std::max(low[0], low[1]) > 1 || std::min(high[0], high[1]) < -1) continue;
    const auto index = [&](double tangent) {
      return whole(std::clamp(index_of(std::clamp(tangent, -1.0, 1.0)), 0.0, last));
    };
    spans.push_back({{face, index(low[0]), index(low[1])}, {face, index(high[0]), index(high[1])}});
  }
  return spans;
}

}  // namespace knoll::terrain

#include "terrain/water/brush.hpp"

#include "terrain/eval/arithmetic.hpp"

namespace knoll::terrain {
namespace {

/// The radius of a cluster, in cells.
constexpr double widest_cluster = 5;

/// A point nearby with few enough bits that even a wide channel, which starts far off on a coarser
/// level, is an exact float away from it.
Vec round_origin(const Vec& point, float cell_m) {
  int exponent = 0;
  std::frexp(cell_m, &exponent);
  const double large = std::ldexp(0x1.8p52, exponent - 4);
  return {(point.x + large) - large, (point.y + large) - large, (point.z + large) - large};
}

/// Fills in the offsets, and the ball around them.
void measure_points(Scratch& scratch, Cluster& cluster) {
  const std::size_t count = padded(cluster.sheet.count);
  const std::array<double, 3> start = {cluster.origin.x, cluster.origin.y, cluster.origin.z};
  Floats middle{};
  for (int axis = 0; axis < 3; ++axis) {
    float* to = cluster.offsets[axis] = scratch.array(count);
    each_point(count, [to, from = cluster.sheet.at[axis], less = start[axis]](std::size_t i) {
      to[i] = static_cast<float>(from[i] - less);
    });
    const auto [low, high] = extent(to, count);
    middle[axis] = (low + high) / 2;
  }
  float* square_m = scratch.array(count);
  each_point(count, [=, offsets = cluster.offsets](std::size_t i) {
    const float x = offsets[0][i] - middle[0];
    const float y = offsets[1][i] - middle[1];
    const float z = offsets[2][i] - middle[2];
    square_m[i] = x * x + y * y + z * z;
  });
  // The margin covers rounding to floats.
  cluster.ball = {cluster.origin + Vec{middle[0], middle[1], middle[2]},
                  1.0001 * std::sqrt(extent(square_m, count).second)};
}

void measure_brushes(Scratch& scratch, Cluster& cluster) {
  const std::size_t count = cluster.brush_count();
  const Field balls = scratch.field(padded(count), 3);
  fill(balls, 0);
  cluster.centres = balls.gradient;
  cluster.radii_m = balls.value;
  for (std::size_t k = 0; k < count; ++k) {
    std::array<float, lane_group> square_m{};
    for (int axis = 0; axis < 3; ++axis) {
      const float* at = cluster.brush(k).at(axis);
      const float centre = (at[0] + at[lane_group - 1]) / 2;
      for (std::size_t i = 0; i < lane_group; ++i)
        square_m[i] += (at[i] - centre) * (at[i] - centre);
      cluster.centres[axis][k] = centre;
    }
    cluster.radii_m[k] = std::sqrt(std::ranges::max(square_m));
  }
}

/// Calls use() for the two halves of a sheet of at least two points.
template <class Use>
void each_half(const Sheet& sheet, const Use& use) {
  if (sheet.count > lane_group) {
    const std::size_t half = padded(sheet.count / 2);
    use(sheet.part(0, half));
    return use(sheet.part(half, sheet.count - half));
  }
  // Each half needs a whole group of lanes to itself.
  Scratch scratch;
  for (const auto& [first, end] :
       {std::pair{std::size_t{0}, sheet.count / 2}, {sheet.count / 2, sheet.count}}) {
    const Sheet half(scratch, end - first);
    for (std::size_t i = first; i < end; ++i)
      half.set(i - first, sheet.point(i), sheet[Sheet::ground][i], sheet[Sheet::footprint][i]);
    half.pad();
    use(half);
    for (std::size_t k = Sheet::height; k < Sheet::layer_count; ++k)
      std::copy_n(half.layers[k], half.count, sheet.layers[k] + first);
  }
}

}  // namespace

Sheet::Sheet(Scratch& scratch, std::size_t points) : count(points) {
  for (double*& axis : at) axis = scratch.array<double>(points);
  for (float*& layer : layers) layer = scratch.array(points);
}

void Sheet::set(std::size_t i, const Vec& place, float ground_m, float footprint_m) const {
  at[0][i] = place.x;
  at[1][i] = place.y;
  at[2][i] = place.z;
  layers[ground][i] = ground_m;
  layers[footprint][i] = footprint_m;
}

void Sheet::pad() const {
  for (std::size_t i = count; i < padded(count); ++i) {
    set(i, point(count - 1), layers[ground][count - 1], layers[footprint][count - 1]);
  }
}

Sheet Sheet::part(std::size_t first, std::size_t size) const {
  Sheet view = *this;
  view.count = size;
  for (double*& axis : view.at) axis += first;
  for (float*& layer : view.layers) layer += first;
  return view;
}

void each_cluster(const Sheet& sheet, float cell_m,
                  const std::function<void(const Cluster&)>& use) {
  {
    Scratch scratch;
    Cluster cluster{sheet, round_origin(sheet.point(0), cell_m), {}, {}, {}, nullptr};
    measure_points(scratch, cluster);
    if (cluster.ball.radius_m <= widest_cluster * cell_m) {
      measure_brushes(scratch, cluster);
      return use(cluster);
    }
  }
  each_half(sheet, [&](const Sheet& half) { each_cluster(half, cell_m, use); });
}

}  // namespace knoll::terrain

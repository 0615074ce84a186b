#include "terrain/placed/survey.hpp"

#include <algorithm>

namespace knoll::terrain {

Survey::Survey(std::vector<math::Vec> points, double footprint_m, places::Space space)
    : points_(std::move(points)), space_(space) {
  std::vector<double> east(points_.size());
  std::vector<double> south(points_.size());
  for (std::size_t i = 0; i < points_.size(); ++i) {
    const places::Position position = space.position_of(points_[i]);
    east[i] = position[0];
    south[i] = position[1];
  }
  extent_ = Extent::of({east, south, footprint_m, false, space.is_sphere, true},
                       space.is_sphere ? Surface::sphere : Surface::plane);
}

std::vector<Survey::Reading> Survey::read(const Below& below) const {
  constexpr std::size_t block_points = 256;
  const Visit visit(below.visit.call(), extent_);
  const float sharpness = sharpness_of(extent_.footprint_m);
  const bool has_rivers = below.stack.has_rivers(below.depth);
  std::vector<Reading> readings(points_.size());
  for (std::size_t first = 0; first < points_.size(); first += block_points) {
    const std::size_t count = std::min(block_points, points_.size() - first);
    Scratch scratch;
    const Points block(scratch, space_.is_sphere ? 3 : 2, padded(count));
    const auto [x, y, z] = block.coordinates();
    for (std::size_t i = 0; i < block.count(); ++i) {
      const math::Vec& point = points_[first + std::min(i, count - 1)];
      x[i] = point.x;
      y[i] = point.y;
      if (space_.is_sphere) z[i] = point.z;
    }
    const Field heights = scratch.field(block.count(), 0);
    const Waters waters = has_rivers ? Waters(scratch, block.count()) : Waters{};
    below.stack.sample(visit, below.depth, {block, {sharpness, sharpness}}, heights, waters);
    for (std::size_t i = 0; i < count; ++i) {
      const float height = heights.value[i];
      const bool has_water = waters && waters.kind[i] > 0;
      readings[first + i] = {height, has_water ? waters.level[i] : -1e9F};
    }
  }
  return readings;
}

}  // namespace knoll::terrain

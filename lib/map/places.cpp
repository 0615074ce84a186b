#include "map/places.hpp"

#include <algorithm>

#include "map/chart.hpp"
#include "map/geometry.hpp"
#include "map/polygon_clip.hpp"

namespace knoll::map {
namespace {

std::vector<mvt::Path> paths_of(const Figure& figure, const Frame& frame, double shift_x,
                                const terrain::Call& call) {
  std::vector<Positions> paths;
  for (const Positions& path : figure.paths) {
    Positions& moved = paths.emplace_back();
    for (const auto& [x, z] : path) moved.push_back(frame.position_of(x + shift_x, z));
  }
  if (figure.shape == mvt::Shape::lines) return clipped_line(paths[0]);
  if (figure.shape == mvt::Shape::polygons) return clipped_polygon(paths, call);
  return {{rounded(paths[0][0])}};
}

}  // namespace

PlaceFeatures place_features(const world::World& world, const Frame& frame,
                             const terrain::Call& call) {
  const assets::Assets& assets = world.definition().assets();
  if (assets.places().empty()) return {};
  const bool is_sphere = world.terrain().surface() == terrain::Surface::sphere;
  const std::string key = "chart " + terrain::region_digest(world.definition().minimal_json());
  const Chart& chart =
      assets.derived<Chart>(key, [&] { return Chart(assets.places(), is_sphere); });
  const auto [west, north, east, south] = frame.samples().bounds();
  PlaceFeatures found;
  for (const Figure& figure : chart.figures) {
    call.check();
    if (figure.bounds[1] > south || figure.bounds[3] < north) continue;
    // On a sphere the map repeats, so a figure may show in more than one of its copies.
    constexpr double around = math::circumference_m;
    constexpr double most_turns = 2;
    const double limit = is_sphere && !figure.is_unrolled ? most_turns : 0;
    const auto first =
        static_cast<int>(std::max(std::ceil((west - figure.bounds[2]) / around), -limit));
    const auto last =
        static_cast<int>(std::min(std::floor((east - figure.bounds[0]) / around), limit));
    for (int turn = first; turn <= last; ++turn) {
      const mvt::Feature feature{
          figure.shape, paths_of(figure, frame, turn * around, call), {{"name", figure.name}}};
      if (figure.shape == mvt::Shape::points) found.labels.push_back(feature);
      if (!figure.is_label) found.places.push_back(feature);
    }
  }
  return found;
}

terrain::Cost place_cost(const world::World& world) {
  constexpr double cost_of_clipping = 30;
  constexpr double cost_of_charting = 100;
  double vertices = 0;
  for (const assets::Place& place : world.definition().assets().places()) {
    vertices += static_cast<double>(place.geometry->vertices);
  }
  return {cost_of_clipping * vertices, cost_of_charting * vertices};
}

}  // namespace knoll::map

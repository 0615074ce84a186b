#include "terrain/placed/roadway.hpp"

#include <algorithm>

#include "params/fault.hpp"
#include "places/bends.hpp"
#include "places/outline.hpp"

namespace knoll::terrain {
namespace {

using math::Vec;
using places::Path;

/// A longer road has its stations further apart.
constexpr double most_steps = 131072;
/// Bounds the search for a junction where very many lines lie on each other.
constexpr int most_strips_tried = 64;
/// A line that is near itself within fewer steps than this has only turned a corner.
constexpr std::size_t least_loop_steps = 8;

std::vector<Path> middle_lines(const places::Geometry& geometry, places::Space space,
                               double bend_radius_m) {
  std::vector<Path> paths = places::lines_of(geometry, space, bend_radius_m);
  // Masks measure to a polygon as it is, so its corners are not rounded here either.
  for (Path& ring : places::rings_of(geometry, space).paths) paths.push_back(std::move(ring));
  std::erase_if(paths, [](const Path& path) { return path.size() < 2; });
  if (paths.empty()) throw params::InputError("", "has no line for a road to follow");
  return paths;
}

std::vector<double> distances_along(const Path& path, places::Space space) {
  std::vector<double> along_m(path.size());
  for (std::size_t k = 1; k < path.size(); ++k) {
    along_m[k] = along_m[k - 1] + space.over_surface(length(path[k] - path[k - 1])) + 1e-9;
  }
  return along_m;
}

}  // namespace

Roadway::Roadway(const places::Geometry& geometry, places::Space space, double width_m,
                 double bend_radius_m, bool surveys_edges)
    : Roadway(middle_lines(geometry, space, bend_radius_m), space, width_m, surveys_edges) {}

Roadway::Roadway(const std::vector<Path>& paths, places::Space space, double width_m,
                 bool surveys_edges)
    : tree_(paths, space) {
  std::vector<std::vector<double>> along_m;
  double total_m = 0;
  for (const Path& path : paths)
    total_m += along_m.emplace_back(distances_along(path, space)).back();
  const double step_m = std::max({width_m / 2, 0.5, total_m / most_steps});
  std::vector<Vec> points;
  for (std::size_t k = 0; k < paths.size(); ++k) {
    add_line(paths[k], along_m[k], step_m, surveys_edges ? width_m / 2 : 0, points);
  }
  find_junctions(points, surveys_edges ? 3 : 1, std::max(width_m / 2, 0.6 * step_m));
  survey_.emplace(std::move(points), step_m, space);
}

void Roadway::add_line(const Path& path, const std::vector<double>& along_m, double step_m,
                       double edge_m, std::vector<Vec>& points) {
  const places::Space space = tree_.space();
  const double steps = std::ceil(along_m.back() / step_m);
  const Line line{lines_.empty() ? 0 : lines_.back().first_station + lines_.back().steps + 1,
                  static_cast<std::size_t>(steps), along_m.back() / steps};
  for (const double distance_m : along_m) {
    marks_.push_back(
        {static_cast<double>(line.first_station) + distance_m / line.step_m, lines_.size()});
  }
  lines_.push_back(line);
  for (std::size_t station = 0, k = 1; station <= line.steps; ++station) {
    const double distance_m = static_cast<double>(station) * line.step_m;
    while (k + 1 < path.size() && along_m[k] < distance_m) ++k;
    const Vec edge = path[k] - path[k - 1];
    const double share = (distance_m - along_m[k - 1]) / (along_m[k] - along_m[k - 1]);
    const Vec middle = space.settled(path[k - 1] + edge * share);
    points.push_back(middle);
    if (edge_m == 0) continue;
    const Vec left = direction(cross(space.up_at(middle), edge));
    for (const double side_m : {edge_m, -edge_m})
      points.push_back(space.settled(middle + left * side_m));
  }
}

Roadway::Junction Roadway::junction_with(std::size_t station, const Vec& place,
                                         const places::Strip& strip) const {
  const Line& line = line_of(strip);
  const auto foot = tree_.foot_on(strip, place);
  const double other = station_at(strip, foot.share);
  const double steps = other - static_cast<double>(line.first_station);
  const bool is_end = std::min(steps, static_cast<double>(line.steps) - steps) < 1e-6;
  const std::size_t before = std::clamp(static_cast<std::size_t>(other), line.first_station,
                                        line.first_station + line.steps - 1);
  return {station, before, std::clamp(other - static_cast<double>(before), 0.0, 1.0),
          is_end ? length(place - foot.at) : 0, marks_[strip.first].line};
}

void Roadway::find_junctions(const std::vector<Vec>& points, std::size_t stride, double within_m) {
  for (Line& line : lines_) {
    for (std::size_t station = line.first_station; station <= line.first_station + line.steps;
         ++station) {
      const Vec& here = points[station * stride];
      std::optional<Junction> nearest;
      double nearest_m = within_m;
      int tried = 0;
      tree_.each_near({here, within_m}, 1e-3, [&](const places::Strip& strip, double distance_m) {
        if (distance_m < nearest_m) {
          const Junction junction = junction_with(station, here, strip);
          if (junction.before < line.first_station ||
              junction.before + least_loop_steps < station) {
            nearest = junction;
            nearest_m = distance_m;
          }
        }
        return ++tried < most_strips_tried;
      });
      if (nearest) line.junctions.push_back(*nearest);
    }
  }
}

std::size_t Roadway::bytes() const {
  std::size_t junctions = 0;
  for (const Line& line : lines_) junctions += line.junctions.capacity();
  return tree_.bytes() + marks_.capacity() * sizeof(Mark) + lines_.capacity() * sizeof(Line) +
         junctions * sizeof(Junction) + survey_->bytes();
}

}  // namespace knoll::terrain

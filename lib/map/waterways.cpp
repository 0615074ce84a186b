#include "map/waterways.hpp"

#include <algorithm>
#include <map>

#include "map/geometry.hpp"
#include "terrain/rivers.hpp"

namespace knoll::map {
namespace {

/// Only segments up to this long are curved. Their neighbours, which decide the curve, then lie
/// within this many cells, and every tile that draws the segment finds the same ones.
constexpr int longest_curved_cells = 12;

std::array<double, 4> search_bounds(const Frame& frame) {
  // At zoom 0 a margin would take the bounds more than once around a sphere.
  return frame.zoom() == 0 ? frame.bounds() : frame.samples().grown(longest_curved_cells).bounds();
}

/// On a sphere a footprint covers fewer metres toward the poles, so rows of tiles would pick
/// different levels of the network, whose lines do not meet. This picks the equator's in every row.
double level_footprint(const terrain::Terrain& terrain, const Frame& frame) {
  const std::array<double, 4> bounds = search_bounds(frame);
  return frame.footprint() / terrain.widest_scale(bounds[1], bounds[3]);
}

double distance(const Position& a, const Position& b) {
  return std::sqrt((b[0] - a[0]) * (b[0] - a[0]) + (b[1] - a[1]) * (b[1] - a[1]));
}

/// A Catmull-Rom curve through the points. The first and the last only steer it, and are left out.
Positions curved(const Positions& points) {
  constexpr double piece_units = 12;
  Positions line = {points[1]};
  for (std::size_t k = 1; k + 2 < points.size(); ++k) {
    const double length = distance(points[k], points[k + 1]);
    const int pieces =
        length <= longest_curved_cells * units_a_cell ? static_cast<int>(length / piece_units) : 0;
    const auto tangent = [&](std::size_t at, int axis) {
      const double span =
          distance(points[at - 1], points[at]) + distance(points[at], points[at + 1]);
      return (points[at + 1][axis] - points[at - 1][axis]) * length / span;
    };
    for (int piece = 1; piece < pieces; ++piece) {
      const double t = static_cast<double>(piece) / pieces;
      const auto along = [&](int axis) {
        return points[k][axis] + (points[k + 1][axis] - points[k][axis]) * t * t * (3 - 2 * t) +
               t * (1 - t) * ((1 - t) * tangent(k, axis) - t * tangent(k + 1, axis));
      };
      line.push_back({along(0), along(1)});
    }
    line.push_back(points[k + 1]);
  }
  return line;
}

/// Each reach's points, between the point before it on the largest reach that leads into it and the
/// point after it on the reach that it leads into. Where there is none, its own end stands in.
std::vector<Positions> with_neighbours(const std::vector<terrain::River>& rivers,
                                       const Frame& frame) {
  const auto node_of = [](const terrain::RiverPoint& point) {
    return std::pair(std::floor(point[0] * 64 + 0.5), std::floor(point[2] * 64 + 0.5));
  };
  std::map<std::pair<double, double>, const terrain::River*> starting;
  std::map<std::pair<double, double>, const terrain::River*> ending;
  for (const terrain::River& river : rivers) {
    starting[node_of(river.points.front())] = &river;
    const terrain::River*& largest = ending[node_of(river.points.back())];
    if (largest == nullptr || river.flow > largest->flow) largest = &river;
  }
  std::vector<Positions> lines;
  for (const terrain::River& river : rivers) {
    Positions& line = lines.emplace_back();
    const auto add = [&](const terrain::RiverPoint& at) {
      line.push_back(frame.position_of(at[0], at[2]));
    };
    const auto above = ending.find(node_of(river.points.front()));
    const auto below = starting.find(node_of(river.points.back()));
    add(above == ending.end() ? river.points.front() : above->second->points.rbegin()[1]);
    std::ranges::for_each(river.points, add);
    add(below == starting.end() ? river.points.back() : below->second->points[1]);
  }
  return lines;
}

double two_digits(double number) {
  double scale = 1;
  while (number >= 100 * scale) scale *= 10;
  if (number >= 10) return std::floor(number / scale + 0.5) * scale;
  while (number > 0 && number * scale < 10) scale *= 10;
  return std::floor(number * scale + 0.5) / scale;
}

/// Joins each line to one that starts where it ends.
std::vector<mvt::Path> joined(std::vector<mvt::Path> lines) {
  std::map<std::pair<int, int>, std::size_t> starting_at;
  for (std::size_t i = 0; i < lines.size(); ++i) starting_at[{lines[i][0].x, lines[i][0].y}] = i;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    for (mvt::Path& line = lines[i]; !line.empty();) {
      const auto found = starting_at.find({line.back().x, line.back().y});
      if (found == starting_at.end() || found->second == i) break;
      mvt::Path& next = lines[found->second];
      line.insert(line.end(), next.begin() + 1, next.end());
      next.clear();
      starting_at.erase(found);
    }
  }
  std::erase_if(lines, [](const mvt::Path& line) { return line.empty(); });
  return lines;
}

}  // namespace

double least_river_flow(int zoom) {
  // It drains a square of 12 cells a side that has a metre of rain a year.
  constexpr double flow_a_square_metre = 1.6e-8;
  const double side_m = 12 * cell_at(zoom);
  return side_m * side_m * flow_a_square_metre;
}

std::vector<mvt::Feature> waterway_features(const terrain::Terrain& terrain, const Frame& frame,
                                            const terrain::Call& call) {
  if (!terrain.has_rivers()) return {};
  const std::vector<terrain::River> rivers = terrain::Rivers(terrain).within(
      search_bounds(frame), level_footprint(terrain, frame), least_river_flow(frame.zoom()), call);
  const std::vector<Positions> courses = with_neighbours(rivers, frame);
  std::map<std::pair<double, double>, std::vector<mvt::Path>> by_size;
  for (std::size_t k = 0; k < rivers.size(); ++k) {
    std::vector<mvt::Path>& lines =
        by_size[{two_digits(rivers[k].flow), two_digits(rivers[k].width_m)}];
    std::ranges::move(clipped_line(curved(courses[k])), std::back_inserter(lines));
  }
  std::vector<mvt::Feature> features;
  features.reserve(by_size.size());
  for (auto& [size, lines] : by_size) {
    features.push_back({mvt::Shape::lines,
                        joined(std::move(lines)),
                        {{"flow", size.first}, {"width", size.second}}});
  }
  return features;
}

terrain::Cost waterway_cost(const terrain::Terrain& terrain, const Frame& frame) {
  if (!terrain.has_rivers()) return {};
  // The regions are those that the tile's samples need, and are charged with them.
  return {terrain::Rivers(terrain)
              .within_cost(search_bounds(frame), level_footprint(terrain, frame))
              .sampling};
}

}  // namespace knoll::map

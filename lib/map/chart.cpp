#include "map/chart.hpp"

#include <algorithm>

#include "places/outline.hpp"

namespace knoll::map {
namespace {

using math::circumference_m;
using Positions = std::vector<Position>;

/// Draws paths over the surface as straight pieces on the map.
class Projection {
 public:
  Projection(places::Space space, double piece_m) : space_(space), piece_m_(piece_m) {}

  bool is_sphere() const { return space_.is_sphere; }

  /// On a sphere, x starts as near to `near_x` as it can.
  Positions of(const places::Path& path, double near_x = 0) const {
    Positions positions = {position_of(path.front(), near_x)};
    for (std::size_t k = 1; k < path.size(); ++k) {
      const math::Vec edge = path[k] - path[k - 1];
      const int pieces = space_.is_sphere ? static_cast<int>(length(edge) / piece_m_) + 1 : 1;
      for (int piece = 1; piece <= pieces; ++piece) {
        const math::Vec point =
            piece == pieces ? path[k] : path[k - 1] + edge * (1.0 * piece / pieces);
        positions.push_back(position_of(point, positions.back()[0]));
      }
    }
    return positions;
  }

 private:
  Position position_of(const math::Vec& point, double near_x) const {
    const auto [east, other] = space_.position_of(point);
    if (!space_.is_sphere) return {east, other};
    const double x = math::x_of_longitude(east);
    return {x + std::floor((near_x - x) / circumference_m + 0.5) * circumference_m,
            math::z_of_latitude(other, math::polar_latitude)};
  }

  places::Space space_;
  double piece_m_;
};

std::array<double, 4> bounds_of(const Positions& path) {
  std::array bounds = {path[0][0], path[0][1], path[0][0], path[0][1]};
  for (const auto& [x, z] : path) {
    bounds = {std::min(bounds[0], x), std::min(bounds[1], z), std::max(bounds[2], x),
              std::max(bounds[3], z)};
  }
  return bounds;
}

/// A pole has no longitude, so a corner there becomes two, just short of it on its edges'
/// meridians.
places::Line off_the_poles(const places::Line& ring) {
  constexpr double highest = 90 - 1e-7;
  const std::size_t count = ring.size() - 1;
  places::Line moved;
  for (std::size_t k = 0; k < count; ++k) {
    const auto [lon, lat] = ring[k];
    if (std::abs(lat) < 90) {
      moved.push_back(ring[k]);
      continue;
    }
    const places::Position& before = ring[(k + count - 1) % count];
    const places::Position& after = ring[k + 1];
    if (before[1] != lat) moved.push_back({before[0], std::copysign(highest, lat)});
    if (after[1] != lat)
      moved.push_back({after[1] == -lat ? lon : after[0], std::copysign(highest, lat)});
  }
  if (moved.empty()) return ring;
  moved.push_back(moved.front());
  return moved;
}

/// A ring on the map. One that goes round a pole ends a whole map away from its start.
struct Ring {
  Ring(const places::Line& line, places::Tracer& tracer, const Projection& projection,
       double near_x) {
    const places::Path path = tracer.path(projection.is_sphere() ? off_the_poles(line) : line);
    positions = projection.of(path, near_x);
    const double run = positions.back()[0] - positions.front()[0];
    if (std::abs(run) < circumference_m / 2) return;
    const bool is_north = places::has_inside_on_left(path, line) == (run > 0);
    pole_z = math::z_of_latitude(is_north ? 90 : -90, math::polar_latitude);
    if (run < 0) std::ranges::reverse(positions);
  }

  /// Its copies from `first` to `last` turns further east, joined up and closed by the pole.
  Positions closed(int first, int last) const {
    Positions ring;
    for (int turn = first; turn <= last; ++turn) {
      for (const auto& [x, z] : std::span(positions).subspan(turn > first ? 1 : 0)) {
        ring.push_back({x + turn * circumference_m, z});
      }
    }
    if (!pole_z) return ring;
    const Position start = ring.front();
    ring.insert(ring.end(), {{ring.back()[0], *pole_z}, {start[0], *pole_z}, start});
    return ring;
  }

  Positions positions;
  std::optional<double> pole_z;
};

/// A polygon round a pole is drawn over several turns, so that no cut shows or parts a hole.
Figure figure_of(const places::Polygon& polygon, std::string name, places::Tracer& tracer,
                 const Projection& projection) {
  constexpr int turns = 2;
  const Ring outer(polygon.front(), tracer, projection, 0);
  const bool is_unrolled = outer.pole_z.has_value();
  const int more = is_unrolled ? turns : 0;
  std::vector<Positions> paths = {outer.closed(-more, more)};
  const std::array<double, 4> bounds = bounds_of(paths.front());
  for (const places::Line& line : std::span(polygon).subspan(1)) {
    const Ring hole(line, tracer, projection, is_unrolled ? 0 : (bounds[0] + bounds[2]) / 2);
    if (hole.pole_z) {
      paths.push_back(hole.closed(-more, more));
      continue;
    }
    for (int turn = -more / 2; turn <= more / 2; ++turn) paths.push_back(hole.closed(turn, turn));
  }
  return {.name = std::move(name),
          .shape = mvt::Shape::polygons,
          .paths = std::move(paths),
          .bounds = bounds,
          .is_unrolled = is_unrolled};
}

/// The middle of the widest stretch of the polygon that is a `share` of the way down its bounds. On
/// a sphere only what is on the map counts.
std::optional<Position> middle_across(const Figure& polygon, bool is_sphere, double share) {
  constexpr double edge = circumference_m / 2;
  const Position limit = {polygon.is_unrolled ? edge : 1e30, is_sphere ? edge : 1e30};
  const double z = (1 - share) * std::max(polygon.bounds[1], -limit[1]) +
                   share * std::min(polygon.bounds[3], limit[1]);
  std::vector<double> crossings;
  for (const Positions& ring : polygon.paths) {
    for (std::size_t k = 1; k < ring.size(); ++k) {
      const auto& [a, b] = std::pair(ring[k - 1], ring[k]);
      if ((a[1] < z) == (b[1] < z)) continue;
      const double x = a[0] + (b[0] - a[0]) * (z - a[1]) / (b[1] - a[1]);
      crossings.push_back(std::clamp(x, -limit[0], limit[0]));
    }
  }
  std::ranges::sort(crossings);
  std::optional<Position> middle;
  double widest = 0;
  for (std::size_t k = 1; k < crossings.size(); k += 2) {
    if (crossings[k] - crossings[k - 1] <= widest) continue;
    widest = crossings[k] - crossings[k - 1];
    middle = {(crossings[k] + crossings[k - 1]) / 2, z};
  }
  return middle;
}

/// A hole round a pole can take the whole width of the map, so there is more than one try.
std::optional<Position> label_point(const Figure& polygon, bool is_sphere) {
  for (const double share : {0.5, 0.25, 0.75, 0.05, 0.95}) {
    if (const auto middle = middle_across(polygon, is_sphere, share)) return middle;
  }
  return std::nullopt;
}

/// A piece of 2 km strays about 10 cm from its great circle. Longer ones keep a chart of very long
/// edges to a bounded size.
double piece_length_m(const std::vector<assets::Place>& all, places::Space space) {
  constexpr double most_pieces = 200'000;
  double total_m = 0;
  for (const assets::Place& place : all) {
    places::Tracer tracer(space, place.geometry->is_lonlat);
    const auto add = [&](const places::Line& line) {
      const places::Path path = tracer.path(line);
      for (std::size_t k = 1; k < path.size(); ++k) total_m += length(path[k] - path[k - 1]);
    };
    for (const places::Feature& feature : place.geometry->features) {
      std::ranges::for_each(feature.lines, add);
      for (const places::Polygon& polygon : feature.polygons) std::ranges::for_each(polygon, add);
    }
  }
  return std::max(2000.0, total_m / most_pieces);
}

}  // namespace

Chart::Chart(const std::vector<assets::Place>& places, bool is_sphere) {
  const places::Space space{is_sphere};
  const Projection projection(space, piece_length_m(places, space));
  for (const assets::Place& place : places) {
    const bool is_lonlat = place.geometry->is_lonlat;
    places::Tracer tracer(space, is_lonlat);
    for (const places::Feature& feature : place.geometry->features) {
      const std::string& name = feature.name.empty() ? place.name : feature.name;
      const auto add = [&](mvt::Shape shape, const Positions& path) -> Figure& {
        return figures.emplace_back(Figure{name, shape, {path}, bounds_of(path)});
      };
      for (const places::Position& point : feature.points) {
        add(mvt::Shape::points, projection.of({tracer.point(point)}));
      }
      // A road is drawn with the bends that the ground has.
      const places::Geometry lines{.is_lonlat = is_lonlat, .features = {{.lines = feature.lines}}};
      for (const places::Path& line : places::lines_of(lines, space, place.bend_radius_m)) {
        add(mvt::Shape::lines, projection.of(line));
      }
      for (const places::Polygon& rings : feature.polygons) {
        const Figure& polygon = figures.emplace_back(figure_of(rings, name, tracer, projection));
        if (const auto point = label_point(polygon, is_sphere))
          add(mvt::Shape::points, {*point}).is_label = true;
      }
    }
  }
}

std::size_t Chart::bytes() const {
  std::size_t total = figures.capacity() * sizeof(Figure);
  for (const Figure& figure : figures) {
    total += figure.name.size();
    for (const Positions& path : figure.paths)
      total += sizeof(Positions) + path.capacity() * sizeof(Position);
  }
  return total;
}

}  // namespace knoll::map

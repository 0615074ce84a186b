#include "places/rings.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

namespace knoll::places {
namespace {

using math::pi;

struct Interior {
  bool is_left;
  bool holds_reference;
};

Interior flat_interior(const Path& ring) {
  double twice_area = 0;
  for (std::size_t k = 2; k < ring.size(); ++k) {
    twice_area += cross(ring[k - 1] - ring[0], ring[k] - ring[0]).z;
  }
  return {twice_area >= 0, false};
}

/// The area in steradians that a map would show on the ring's left, or 0 if it goes round a pole.
double mapped_area(const Line& lonlat) {
  double area = 0;
  double turned = 0;
  for (std::size_t k = 1; k < lonlat.size(); ++k) {
    double step = lonlat[k][0] - lonlat[k - 1][0];
    if (std::abs(step) > 180) step -= 360 * std::floor(step / 360 + 0.5);
    turned += step;
    const double sines =
        math::sincos_degrees(lonlat[k - 1][1]).sin + math::sincos_degrees(lonlat[k][1]).sin;
    area -= step * math::radians_per_degree * sines / 2;
  }
  return std::abs(turned) < 180 ? area : 0;
}

/// The inside is the smaller part of the globe, unless the ring plainly holds much of a world map.
Interior round_interior(const Path& ring, const Line& lonlat) {
  // Triangles from the point opposite the reference add up to the area on the left, less the whole
  // sphere if the reference is on the left too.
  const Vec apex = direction(reference_point) * -1;
  double fan = 0;
  for (std::size_t k = 1; k < ring.size(); ++k) {
    const Vec a = direction(ring[k - 1]);
    const Vec b = direction(ring[k]);
    fan += 2 * math::atan2(dot(apex, cross(a, b - a)), 1 + dot(apex, a + b) + dot(a, b));
  }
  const double mapped = mapped_area(with_parallels(lonlat));
  const bool is_large = std::abs(mapped) > pi;
  const bool is_left = is_large ? mapped > 0 : (fan >= 0) == (std::abs(fan) < 2 * pi);
  const double rough_area = is_large ? std::abs(mapped) : pi;
  return {is_left, rough_area - (is_left ? fan : -fan) > 2 * pi};
}

/// Gives the two sides of a cut along 180° the same vertices, so that their edges cancel.
class Seam {
 public:
  explicit Seam(const Geometry& geometry) {
    for (const Feature& feature : geometry.features) {
      for (const Polygon& polygon : feature.polygons) {
        for (const Position& at : polygon.front()) {
          if (std::abs(at[0]) == 180) latitudes_.insert(at[1]);
        }
      }
    }
  }

  Line matched(const Line& ring) {
    Line positions = {ring.front()};
    for (std::size_t k = 1; k < ring.size(); ++k) {
      const auto [lon, lat] = ring[k];
      const auto [low, high] = std::minmax(ring[k - 1][1], ring[k][1]);
      if (std::abs(lon) == 180 && ring[k - 1][0] == lon && low < high && added_ < most_added) {
        std::vector<double> between(latitudes_.upper_bound(low), latitudes_.lower_bound(high));
        if (lat == low) std::ranges::reverse(between);
        for (const double latitude : between) positions.push_back({lon, latitude});
        added_ += between.size();
      }
      positions.push_back(ring[k]);
    }
    return positions;
  }

 private:
  static constexpr std::size_t most_added = 100'000;

  std::set<double> latitudes_;
  std::size_t added_ = 0;
};

using Edge = std::pair<Vec, Vec>;

/// Flags each edge that has been paired with one that runs the other way.
std::vector<bool> paired(const std::vector<Edge>& edges) {
  std::vector<bool> is_paired(edges.size());
  std::multimap<Edge, std::size_t> single;
  for (std::size_t k = 0; k < edges.size(); ++k) {
    const Edge reverse(edges[k].second, edges[k].first);
    const auto twin = single.lower_bound(reverse);
    if (twin == single.end() || twin->first != reverse) {
      single.emplace(edges[k], k);
    } else {
      is_paired[k] = is_paired[twin->second] = true;
      single.erase(twin);
    }
  }
  return is_paired;
}

/// As many edges reach a vertex as leave it, so every walk comes back to its start.
std::vector<Path> without_shared_edges(std::vector<Path> rings) {
  std::vector<Edge> edges;
  for (const Path& ring : rings) {
    for (std::size_t k = 1; k < ring.size(); ++k) edges.emplace_back(ring[k - 1], ring[k]);
  }
  const std::vector<bool> is_paired = paired(edges);
  if (std::ranges::count(is_paired, true) == 0) return rings;
  std::multimap<Vec, Vec> onward;
  for (std::size_t k = 0; k < edges.size(); ++k) {
    if (!is_paired[k]) onward.insert(edges[k]);
  }
  rings.clear();
  while (!onward.empty()) {
    Path& ring = rings.emplace_back(1, onward.begin()->first);
    do {
      ring.push_back(onward.extract(onward.lower_bound(ring.back())).mapped());
    } while (ring.back() != ring.front());
  }
  return rings;
}

}  // namespace

bool has_inside_on_left(const Path& path, const Line& lonlat) {
  return round_interior(path, lonlat).is_left;
}

Rings rings_of(const Geometry& geometry, Space space) {
  Tracer tracer(space, geometry.is_lonlat);
  Seam seam(geometry);
  Rings rings;
  for (const Feature& feature : geometry.features) {
    for (const Polygon& polygon : feature.polygons) {
      for (const Line& ring : polygon) {
        const bool is_hole = &ring != &polygon.front();
        Path path = tracer.path(space.is_sphere ? seam.matched(ring) : ring);
        const Interior interior =
            space.is_sphere ? round_interior(path, ring) : flat_interior(path);
        if (interior.is_left == is_hole) std::ranges::reverse(path);
        if (interior.holds_reference) rings.reference_depth += is_hole ? -1 : 1;
        rings.paths.push_back(std::move(path));
      }
    }
  }
  rings.paths = without_shared_edges(std::move(rings.paths));
  return rings;
}

}  // namespace knoll::places

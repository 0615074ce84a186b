#include "terrain/rivers.hpp"

#include <map>

#include "params/fault.hpp"
#include "terrain/eval/globe.hpp"
#include "terrain/water/tracing.hpp"
#include "terrain/water/watershed.hpp"

namespace knoll::terrain {
namespace {

using Bounds = std::array<double, 4>;

/// A way longer than about this many reaches is traced at a coarser level.
constexpr int most_steps = 700;

Vec position_of(Surface surface, double x, double z) {
  if (surface == Surface::plane) return {x, z, 0};
  const Triple up = frame_at(x, z).up;
  return Vec{up[0], up[1], up[2]} * math::earth_radius_m;
}

/// On a sphere, x is the one of its many values that is nearest to `near_x`.
RiverPoint point_of(Surface surface, const Station& station, double near_x) {
  const auto& [x, y, z] = station.at;
  if (surface == Surface::plane) return {x, station.level, y};
  const double east = math::x_of_longitude(math::atan2(y, x) / math::radians_per_degree);
  const double latitude = math::atan2(z, std::sqrt(x * x + y * y)) / math::radians_per_degree;
  const double turns = std::floor((near_x - east) / math::circumference_m + 0.5);
  return {east + turns * math::circumference_m, station.level,
          math::z_of_latitude(latitude, math::polar_latitude)};
}

/// The nearest sea, here or on rings out to `furthest_m`.
std::optional<RiverPoint> nearest_sea(const Terrain& terrain, const Lattice& lattice,
                                      const RiverPoint& from, double footprint, double furthest_m,
                                      const Call& call) {
  constexpr int bearings = 16;
  constexpr int rings = 16;
  const Window here = lattice.around(position_of(terrain.surface(), from[0], from[2]), 0);
  std::vector<double> east = {from[0]};
  std::vector<double> south = {from[2]};
  for (int k = bearings; k < (rings + 1) * bearings; ++k) {
    const int ring = k / bearings;
    const double distance_m = furthest_m * ring * ring / (rings * rings);
    const math::SinCos way = math::sincos_degrees(360.0 * k / bearings + 9 * ring);
    const Vec at = here.centre + (here.across * way.cos + here.down * way.sin) * distance_m;
    const RiverPoint point = point_of(terrain.surface(), {at, 0, 0}, from[0]);
    east.push_back(point[0]);
    south.push_back(point[2]);
  }
  const std::vector<float> kinds =
      terrain.values(terrain.field("water"), Places::points(east, south, footprint), call);
  for (std::size_t k = 0; k < kinds.size(); ++k) {
    if (kinds[k] == float{sea}) return RiverPoint{east[k], terrain.sea_level(), south[k]};
  }
  return std::nullopt;
}

/// On a sphere, no more than covers it once.
Bounds trimmed(Surface surface, Bounds bounds) {
  if (surface == Surface::plane) return bounds;
  const double pole = math::z_of_latitude(-math::polar_latitude, math::polar_latitude);
  return {bounds[0], std::clamp(bounds[1], -pole, pole),
          std::min(bounds[2], bounds[0] + math::circumference_m),
          std::clamp(bounds[3], -pole, pole)};
}

/// Calls use(centre, radius) for circles no wider than `most_m` that cover the bounds.
template <class Use>
void each_circle(const Terrain& terrain, const Bounds& bounds, double most_m, const Use& use) {
  const auto [x0, z0, x1, z1] = bounds;
  const double radius_m =
      terrain.widest_scale(z0, z1) * std::sqrt((x1 - x0) * (x1 - x0) + (z1 - z0) * (z1 - z0)) / 2;
  const double x = (x0 + x1) / 2;
  const double z = (z0 + z1) / 2;
  if (radius_m <= most_m) return use(position_of(terrain.surface(), x, z), radius_m);
  const bool is_wide = x1 - x0 > z1 - z0;
  each_circle(terrain, is_wide ? Bounds{x0, z0, x, z1} : Bounds{x0, z0, x1, z}, most_m, use);
  each_circle(terrain, is_wide ? Bounds{x, z0, x1, z1} : Bounds{x0, z, x1, z1}, most_m, use);
}

bool touches(const River& river, const Bounds& bounds, double margin) {
  for (std::size_t k = 1; k < river.points.size(); ++k) {
    const auto [west, east] = std::minmax(river.points[k - 1][0], river.points[k][0]);
    const auto [north, south] = std::minmax(river.points[k - 1][2], river.points[k][2]);
    if (east + margin >= bounds[0] && west - margin <= bounds[2] && south + margin >= bounds[1] &&
        north - margin <= bounds[3]) {
      return true;
    }
  }
  return false;
}

/// A reach that lies wholly under the sea or a lake is no river.
bool is_drowned(const Reach& reach, float sea_level) {
  const auto [low, high] = std::minmax(reach.head.level, reach.foot.level);
  return high <= sea_level || (high <= reach.lake && low < reach.lake);
}

}  // namespace

Rivers::Rivers(const Terrain& terrain) : terrain_(terrain) {
  for (std::size_t k = 0; k < terrain.stack().size(); ++k) {
    if (terrain.stack().step(k).watershed == nullptr) continue;
    index_ = k;
    watershed_ = terrain.stack().step(k).watershed.get();
  }
  if (watershed_ == nullptr) {
    throw params::InputError("",
                             "rivers come from a drainage layer, and there is none in this world");
  }
}

void Rivers::carry(const Visit& visit, std::vector<RiverPoint>& points) const {
  Scratch scratch;
  const Points nowhere(scratch, terrain_.surface() == Surface::sphere ? 3 : 2,
                       padded(points.size()));
  float* levels = scratch.array(points.size());
  for (std::size_t i = 0; i < nowhere.count(); ++i) {
    levels[i] = static_cast<float>(points[std::min(i, points.size() - 1)][1]);
  }
  for (std::size_t k = index_ + 1; k < terrain_.stack().size(); ++k) {
    terrain_.stack().carry(visit, k, {nowhere, {}}, levels);
  }
  for (std::size_t i = 0; i < points.size(); ++i) {
    points[i][1] = std::max(levels[i], static_cast<float>(terrain_.sea_level()));
  }
}

Downstream Rivers::downstream(const Places& start, const Call& call) const {
  const Surface surface = terrain_.surface();
  const auto [x, z] = map_position(start, surface);
  const Network& network = watershed_->network();
  const Visit visit(call, Extent::of(start, surface));
  const float top = terrain_.values(terrain_.field("surface"), start, call).front();
  Downstream way{{{x, top, z}}, terrain_.values(terrain_.field("flow"), start, call)};
  if (top <= terrain_.sea_level()) return way;

  const int level = std::max(watershed_->watered_level(visit.extent().footprint_m), 0);
  const Lattice& lattice = network.lattice(level);
  const double cell_m = lattice.cell_m();
  const Vec here = position_of(surface, x, z);
  const Bedrock bedrock = network.bedrock({terrain_.stack(), index_, visit});
  const Route route = trace(network, bedrock, here, watershed_->surface_at(bedrock, level, here),
                            level, most_steps);
  // A shore may be nearer than any valley, and an islet may have no valley at all.
  const double valley_m = route.empty() ? 4 * cell_m : length(route.front().at - here);
  if (valley_m > cell_m / 2) {
    if (const auto shore =
            nearest_sea(terrain_, lattice, way.points.front(), start.footprint, valley_m, call)) {
      return {{way.points.front(), *shore}, {way.flows.front(), 0}};
    }
  }
  std::vector<RiverPoint> points;
  for (const Station& station : route) {
    points.push_back(point_of(surface, station, points.empty() ? x : points.back()[0]));
    way.flows.push_back(station.flow);
  }
  if (!points.empty()) carry(visit, points);
  way.points.insert(way.points.end(), points.begin(), points.end());
  // Water fills a dimple until it can run out.
  for (std::size_t k = way.points.size() - 1; k-- > 0;) {
    way.points[k][1] = std::max(way.points[k][1], way.points[k + 1][1]);
  }
  // Later layers may have sunk the river's lower course, or lifted its mouth.
  const auto sea_level = static_cast<float>(terrain_.sea_level());
  const auto is_at_sea = [=](const RiverPoint& point) { return point[1] <= sea_level; };
  const auto mouth = std::ranges::find_if(way.points, is_at_sea);
  way.ends_at_sea = mouth != way.points.end();
  if (way.ends_at_sea) way.points.erase(mouth + 1, way.points.end());
  way.flows.resize(way.points.size());
  // A dry valley can end on a beach, with the water a little way off.
  if (!way.ends_at_sea) return way;
  if (const auto shore =
          nearest_sea(terrain_, lattice, way.points.back(), start.footprint, 4 * cell_m, call)) {
    if (*shore == way.points.back()) return way;
    way.points.push_back(*shore);
    way.flows.push_back(0);
  }
  return way;
}

Cost Rivers::downstream_cost(const Places& start) const {
  Extent extent = Extent::of(start, terrain_.surface());
  const Network& network = watershed_->network();
  // The way's length is not known, so this is for one of middling length.
  const double cell_m =
      network.lattice(std::max(watershed_->finest_shown(extent.footprint_m), 0)).cell_m();
  return terrain_.cost(Extent::grid(most_steps / 2.0, 1, cell_m, extent.footprint_m));
}

std::vector<River> Rivers::within(const Bounds& asked, double footprint, double min_flow,
                                  const Call& call) const {
  const Surface surface = terrain_.surface();
  const Bounds bounds = trimmed(surface, asked);
  const Network& network = watershed_->network();
  const Landform& landform = network.landform();
  const int level =
      watershed_->watered_level(footprint * terrain_.widest_scale(bounds[1], bounds[3]));
  if (level < 0) return {};
  const Lattice& lattice = network.lattice(level);
  const Visit visit(call, {});
  const Bedrock bedrock = network.bedrock({terrain_.stack(), index_, visit});
  const float least_flow = std::max(static_cast<float>(min_flow), landform.least_flow);

  std::map<std::uint64_t, River> found;
  const auto add = [&](const Reach& reach) {
    if (reach.foot.flow < least_flow || is_drowned(reach, landform.sea_level) ||
        found.contains(reach.id))
      return;
    const bool starts_dry = !landform.is_wet(reach.head.flow);
    const float spring =
        starts_dry ? (landform.least_flow - reach.head.flow) / (reach.foot.flow - reach.head.flow)
                   : 0;
    if (spring > 0.98F) return;
    std::vector<Station> stations;
    add_stations(reach, landform, starts_dry ? spring + 0.01F : 0, stations);
    const float flow = std::max((reach.head.flow + reach.foot.flow) / 2, least_flow);
    River river{reach.id, {}, 2 * landform.half_width_m(flow), flow};
    for (const Station& station : stations) {
      river.points.push_back(
          point_of(surface, station,
                   river.points.empty() ? (bounds[0] + bounds[2]) / 2 : river.points.back()[0]));
    }
    if (!touches(river, bounds, river.width_m / 2 / terrain_.ground_scale(river.points.front()[2])))
      return;
    carry(visit, river.points);
    if (river.points.front()[1] <= static_cast<float>(terrain_.sea_level())) return;
    found.emplace(reach.id, std::move(river));
  };
  const double margin_m = lattice.cell_m() / 2 + landform.widest_half_m;
  each_circle(terrain_, bounds, 20 * lattice.cell_m(), [&](const Vec& centre, double radius_m) {
    call.check();
    const Selection near =
        network.select(bedrock, level, lattice.around(centre, radius_m + margin_m));
    for (const Reach* reach : near.valleys) add(*reach);
  });
  std::vector<River> rivers;
  rivers.reserve(found.size());
  for (auto& [id, river] : found) rivers.push_back(std::move(river));
  return rivers;
}

Cost Rivers::within_cost(const Bounds& asked, double footprint) const {
  constexpr double cost_of_listing_a_cell = 150;
  const Bounds bounds = trimmed(terrain_.surface(), asked);
  const double scale = terrain_.widest_scale(bounds[1], bounds[3]);
  const Network& network = watershed_->network();
  const int level = watershed_->watered_level(footprint * scale);
  if (level < 0) return {};
  const double cell_m = network.lattice(level).cell_m();
  const auto cells = [&](int axis) {
    return (bounds[axis + 2] - bounds[axis]) * scale / cell_m + 24;
  };
  const Extent extent = Extent::grid(cells(0), cells(1), cell_m, cell_m / 4);
  return {extent.count * cost_of_listing_a_cell, terrain_.cost(extent).setup};
}

}  // namespace knoll::terrain

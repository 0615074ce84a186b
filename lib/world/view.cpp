#include "world/view.hpp"

#include <algorithm>
#include <bitset>
#include <cmath>

#include "math/mercator.hpp"
#include "terrain/rivers.hpp"

namespace knoll::world {
namespace {

/// The search looks at this many places a side, and at each takes the corners of a square.
constexpr int places_a_side = 45;

struct Area {
  double x;
  double z;
  double width;
};

/// Each pass searches the three places a side around the best of the pass before.
double narrowed(double width) { return 3 * (width / places_a_side); }

/// Rivers cost by the area, so with them a pass sees no more detail than its places can use.
double probe_of(const terrain::Terrain& terrain, double width, double least) {
  return terrain.has_rivers() ? std::max(least, width / places_a_side / 2) : least;
}

struct Search {
  double probe;                ///< the least of any pass
  std::vector<double> widths;  ///< of each pass; none if the file names the place
};

Search search_of(const World& world) {
  const params::Value& view = world.definition().values()["view"];
  if (view["center"].present) return {};
  const double tile = std::ldexp(math::circumference_m, -static_cast<int>(view["zoom"].number()));
  // On a globe, everywhere within about 60 degrees of the equator and 75 of the prime meridian.
  const double widest = 0.42 * math::circumference_m;
  const bool is_globe = world.terrain().surface() == terrain::Surface::sphere;
  std::vector<double> widths{is_globe ? widest : std::min(32 * tile, widest)};
  while (widths.size() < 3 && narrowed(widths.back()) > 4 * tile)
    widths.push_back(narrowed(widths.back()));
  return {tile / 4, widths};
}

std::vector<terrain::NamedField> climate_fields(const World& world) {
  if (!world.definition().values()["climate"].given) return {};
  return {world.terrain().field("rain"), world.terrain().field("temperature")};
}

/// From 0 to 1. Mountains look their best where they have both woods and snow, and they have no
/// rivers where it is very dry or very cold.
double appeal_of(double rain_mm, double temperature_c) {
  const double wet = rain_mm * rain_mm / (rain_mm * rain_mm + 900 * 900);
  const double off = (temperature_c - 4) / (temperature_c < 4 ? 3.5 : 8);
  return (0.02 + wet) / (1.02 + off * off);
}

/// The centre of the most striking land in the area. A place scores its relief across a square of
/// `probe` a side, with a little for height. Neighbours' scores are added, so that one lone cliff
/// does not win, and a mix of materials counts in favour.
Area most_rugged(const World& world, const Area& area, double probe, const terrain::Call& call) {
  const terrain::Terrain& terrain = world.terrain();
  const double step = area.width / places_a_side;
  const auto offset = [&](int place) { return (place - places_a_side / 2.0 + 0.5) * step; };
  std::vector<double> x;
  std::vector<double> z;
  for (int i = 0; i < 2 * places_a_side; ++i) {
    const double shift = offset(i / 2) + (i % 2 - 0.5) * probe;
    x.push_back(area.x + shift);
    z.push_back(area.z + shift);
  }
  const terrain::Places places = terrain::Places::grid(x, z, probe / 4);
  std::vector<float> heights(places.size());
  std::vector<std::uint8_t> materials(places.size());
  std::vector<float> rain(places.size());
  std::vector<float> temperature(places.size());
  std::vector<terrain::FieldSamples> climate;
  if (const auto fields = climate_fields(world); !fields.empty()) {
    climate = {{fields[0], rain}, {fields[1], temperature}};
  }
  terrain.sample(places, {.heights = heights, .materials = materials, .fields = climate}, call);
  const auto first_sample = [&](int column, int row) { return 2 * (row * x.size() + column); };
  const auto ruggedness = [&](int column, int row) {
    const float* north = &heights[first_sample(column, row)];
    const auto [low, high] =
        std::minmax({north[0], north[1], north[x.size()], north[x.size() + 1]});
    const auto above_sea = [&](float height) {
      return std::max(height - terrain.sea_level(), 0.0);
    };
    return above_sea(high) - 0.85 * above_sea(low);
  };
  Area best{area.x, area.z, narrowed(area.width)};
  double best_score = 0;
  for (int row = 1; row + 1 < places_a_side; ++row) {
    for (int column = 1; column + 1 < places_a_side; ++column) {
      double score = ruggedness(column, row);
      std::bitset<256> seen;
      for (int k = 0; k < 9; ++k) {
        score += ruggedness(column + k % 3 - 1, row + k / 3 - 1);
        seen.set(materials[first_sample(column + k % 3 - 1, row + k / 3 - 1)]);
      }
      score *= 3 + static_cast<double>(seen.count());
      const std::size_t here = first_sample(column, row);
      if (!climate.empty()) score *= appeal_of(rain[here], temperature[here]);
      if (score <= best_score) continue;
      best_score = score;
      best = {area.x + offset(column), area.z + offset(row), best.width};
    }
  }
  return best;
}

/// Where rivers are sought around a view: a few tiles each way, in little detail.
struct Surroundings {
  std::array<double, 4> bounds;
  double footprint;
};

Surroundings surroundings_of(const Area& area, double tile) {
  const double half = 1.5 * tile;
  return {{area.x - half, area.z - half, area.x + half, area.z + half}, tile / 48};
}

/// Moves a view most of the way to the river that is largest for its distance.
Area beside_a_river(const terrain::Terrain& terrain, const Area& area, double tile,
                    const terrain::Call& call) {
  const auto [bounds, footprint] = surroundings_of(area, tile);
  Area best = area;
  double best_score = 0;
  for (const terrain::River& river : terrain::Rivers(terrain).within(bounds, footprint, 0, call)) {
    const double east = river.points.front()[0] - area.x;
    const double south = river.points.front()[2] - area.z;
    const double score = std::sqrt(river.flow) / (tile * tile + east * east + south * south);
    if (score <= best_score) continue;
    best_score = score;
    best = {area.x + 0.8 * east, area.z + 0.8 * south, area.width};
  }
  return best;
}

}  // namespace

params::Param view_key() {
  using namespace params;
  return object("view",
                {number("zoom", 0, 24, "Of 256-pixel tiles.").otherwise("11"),
                 numbers("center", 2, -2e7, 2e7,
                         "The x and z to look at. Without it, the most rugged land that a search "
                         "finds at the seed in use, beside a river if the world has any.")
                     .in("m")},
                "Where a viewer should open the world.");
}

View suggest_view(const World& world, const terrain::Call& call) {
  const params::Value& view = world.definition().values()["view"];
  Area area{};
  if (view["center"].present) area = {view["center"].numbers[0], view["center"].numbers[1], 0};
  const Search search = search_of(world);
  for (const double width : search.widths) {
    const double probe = probe_of(world.terrain(), width, search.probe);
    area = most_rugged(world, {area.x, area.z, width}, probe, call);
  }
  if (!search.widths.empty() && world.terrain().has_rivers()) {
    area = beside_a_river(world.terrain(), area, 4 * search.probe, call);
  }
  return {math::longitude_of_x(area.x), math::latitude_of_z(area.z), view["zoom"].number()};
}

terrain::Cost view_cost(const World& world) {
  constexpr double samples = 4 * places_a_side * places_a_side;
  constexpr double cost_of_scoring = 8;
  const Search search = search_of(world);
  terrain::Cost total;
  for (const double width : search.widths) {
    const double probe = probe_of(world.terrain(), width, search.probe);
    const terrain::Extent extent{samples, probe / 4, width, width, true};
    total = total + world.terrain().cost(extent, {true, climate_fields(world)}) +
            cost_of_scoring * samples;
  }
  if (search.widths.empty() || !world.terrain().has_rivers()) return total;
  const auto [bounds, footprint] = surroundings_of({}, 4 * search.probe);
  return total + terrain::Rivers(world.terrain()).within_cost(bounds, footprint);
}

}  // namespace knoll::world

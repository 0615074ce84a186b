// Rivers and lakes: as lines, as fields, and that the two agree.
#include <map>

#include "tests/water/worlds.hpp"

namespace knoll::test {
namespace {

using terrain::River;
using terrain::RiverPoint;

/// The field at each point.
Heights along(const Sampled& world, const std::string& name,
              const std::vector<RiverPoint>& points) {
  std::vector<double> x;
  std::vector<double> z;
  for (const RiverPoint& point : points) {
    x.push_back(point[0]);
    z.push_back(point[2]);
  }
  return field_at(world, name, Places::points(x, z, 0));
}

void expect_ways_down(const Sampled& world, double extent, int count) {
  std::vector<RiverPoint> wet;
  for (int i = 0; i < count; ++i) {
    const auto way =
        downstream(world, scattered(extent, count, 3)[i], scattered(extent, count, 4)[i]);
    ASSERT_EQ(way.flows.size(), way.points.size());
    EXPECT_TRUE(std::ranges::is_sorted(way.points, std::greater{},
                                       [](const RiverPoint& p) { return p[1]; }));
    EXPECT_TRUE(std::ranges::is_sorted(way.flows.begin() + 1, way.flows.end())) << i;
    EXPECT_EQ(along(world, "water", {way.points.back()}).front(), way.ends_at_sea ? 1 : 2) << i;
    for (std::size_t k = 1; k < way.points.size(); k += 1 + way.points.size() / 20) {
      if (way.flows[k] > 0) wet.push_back(way.points[k]);
    }
  }
  const Heights surface = along(world, "surface", wet);
  const Heights depth = along(world, "depth", wet);
  std::size_t agreeing = 0;
  for (std::size_t k = 0; k < wet.size(); ++k) {
    agreeing += std::abs(surface[k] - wet[k][1]) < 1 && depth[k] > 0 ? 1 : 0;
  }
  EXPECT_GT(wet.size(), 30U);
  EXPECT_GE(agreeing, wet.size() * 98 / 100);
}

TEST(Downstream, NeverRisesKeepsToTheWaterAndEndsInTheSeaOrALake) {
  expect_ways_down(Sampled(island + drainage()), 14000, 60);
  expect_ways_down(Sampled(countries + drainage()), 3e5, 6);
  expect_ways_down(Sampled(uplands + drainage()), 5e4, 5);
  expect_ways_down(globe(), 2e7, 3);
}

TEST(Downstream, IsThinnedByTheFootprintButEndsAtTheSameMouth) {
  const auto close = downstream(globe(), 3e6, 2e5);
  const auto thin = downstream(globe(), 3e6, 2e5, 5000);
  EXPECT_LT(thin.points.size(), close.points.size() / 2);
  EXPECT_LT(close.points.size(), 3000U);
  EXPECT_LT(std::hypot(thin.points.back()[0] - close.points.back()[0],
                       thin.points.back()[2] - close.points.back()[2]),
            1e5);
}

TEST(Downstream, StartsFromAPoleAsFromAnywhere) {
  for (const double lat : {90.0, -90.0}) {
    const double lon = 0;
    const auto way = terrain::Rivers(globe().terrain())
                         .downstream(Places::lonlat_points({&lon, 1}, {&lat, 1}, 0));
    const RiverPoint& next = way.points[std::min<std::size_t>(1, way.points.size() - 1)];
    EXPECT_GT(std::abs(math::latitude_of_z(next[2])), 89.99);
  }
}

int crossings(const std::vector<River>& rivers) {
  using Segment = std::pair<RiverPoint, RiverPoint>;
  std::map<std::pair<int, int>, std::vector<Segment>> bins;
  const auto turn = [](const Segment& s, const RiverPoint& p) {
    return (s.second[0] - s.first[0]) * (p[2] - s.first[2]) -
           (s.second[2] - s.first[2]) * (p[0] - s.first[0]);
  };
  const auto straddles = [&](const Segment& a, const Segment& b) {
    return turn(a, b.first) * turn(a, b.second) < 0;
  };
  int count = 0;
  for (const River& river : rivers) {
    for (std::size_t k = 1; k < river.points.size(); ++k) {
      const Segment segment = {river.points[k - 1], river.points[k]};
      const auto bin = [&](int axis) {
        return static_cast<int>(std::floor(segment.first[axis] / 260));
      };
      for (int near = 0; near < 9; ++near) {
        for (const Segment& other : bins[{bin(0) + near % 3 - 1, bin(2) + near / 3 - 1}]) {
          count += straddles(segment, other) && straddles(other, segment) ? 1 : 0;
        }
      }
      bins[{bin(0), bin(2)}].push_back(segment);
    }
  }
  return count;
}

TEST(Rivers, NeverCrossAndJoinUpAcrossChunks) {
  const Sampled plane(uplands + drainage(R"("min_flow": 0.002)"));
  for (const Sampled* world : {&plane, &globe()}) {
    const terrain::Rivers rivers(world->terrain());
    const std::vector<River> whole = rivers.within({3e6, 2e5, 3.012e6, 2.12e5}, 0, 0);
    EXPECT_GT(whole.size(), 500U);
    EXPECT_EQ(crossings(whole), 0);
    std::map<std::uint64_t, std::vector<RiverPoint>> parts;
    for (const double x : {3e6, 3.006e6}) {
      for (const River& river : rivers.within({x, 2e5, x + 6000, 2.12e5}, 0, 0))
        parts[river.id] = river.points;
    }
    EXPECT_EQ(parts.size(), whole.size());
    for (const River& river : whole) EXPECT_EQ(parts[river.id], river.points);
  }
}

TEST(Rivers, StayWhereTheyAreAsOneZooms) {
  const terrain::Rivers rivers(globe().terrain());
  std::vector<RiverPoint> nodes;
  for (const River& river : rivers.within({3e6, 2e5, 3.05e6, 2.5e5}, 1500, 1))
    nodes.push_back(river.points.back());
  ASSERT_GT(nodes.size(), 10U);
  const Heights surface = along(globe(), "surface", nodes);
  for (std::size_t k = 0; k < nodes.size(); ++k) EXPECT_NEAR(surface[k], nodes[k][1], 0.5);
}

/// The flow of the rivers that reach the coast of a cone, north and south of its middle.
std::array<double, 2> flow_off_cone(const std::string& keys) {
  const Sampled world(R"({"type": "constant", "value": -50},
      {"type": "mountain", "height": 550, "radius": 22000, "profile": "cone"},)" +
                      drainage(R"("finest": 512, "scale": 1024,)" + keys));
  std::array<double, 2> flows{};
  for (const River& river : terrain::Rivers(world.terrain()).within({-3e4, -3e4, 3e4, 3e4}, 0, 0)) {
    if (river.points.back()[1] == 0) flows[river.points.back()[2] > 0 ? 1 : 0] += river.flow;
  }
  return flows;
}

TEST(Rivers, CarryHalfTheRainThatFallsOnTheLand) {
  const double half_island_m2 = M_PI * 20000 * 20000 / 2;
  const double expected = half_island_m2 * 1.2 * 0.5 / (365.25 * 86400);
  const auto [north, south] = flow_off_cone(R"("rain": 1200, "rain_mask": [
      {"type": "latitude", "min": -90, "strength": 0.25}, {"type": "latitude", "min": 0, "combine": "max"}])");
  EXPECT_NEAR(north, expected, 0.25 * expected);
  EXPECT_NEAR(south, expected / 4, 0.1 * expected);
}

TEST(Rivers, HaveTheirWidthABedAndBanks) {
  const auto rivers = terrain::Rivers(globe().terrain()).within({0, 0, 1e6, 1e6}, 5000, 1);
  for (const float flow : {5.0F, 300.0F}) {
    const auto is_near = [=](const River& river) {
      return river.flow > flow && river.flow < 2 * flow &&
             along(globe(), "water", {river.points.front()}).front() == 3;
    };
    const auto river = std::ranges::find_if(rivers, is_near);
    ASSERT_NE(river, rivers.end());
    const auto [x, level, z] = river->points.front();
    const float actual = along(globe(), "flow", {{x, level, z}}).front();
    const double width = 7.2 * std::sqrt(actual);  // Moody and Troutman (2002)
    const Square square(x, z, width / 16, 96, 0);
    const Heights water = square.of(globe(), "water");
    const Heights heights = square.of(globe());
    const Heights surface = square.of(globe(), "surface");
    double nearest_bank = 1e9;
    for (int i = 0; i < 96 * 96; ++i) {
      if (water[i] != 0) continue;
      nearest_bank = std::min(nearest_bank, std::hypot(square.x[i % 96] - x, square.z[i / 96] - z));
      if (i % 96 > 0 && water[i - 1] == 3) {
        ASSERT_GT(heights[i], surface[i - 1] - 0.003 * width) << i;
      }
    }
    EXPECT_NEAR(nearest_bank * globe().terrain().ground_scale(z), width / 2, 0.15 * width);
    EXPECT_GT(along(globe(), "depth", {{x, level, z}}).front(), 0.3 * std::pow(actual, 0.3));
  }
}

TEST(Lakes, AreLevelHeldInAndSpillAtAnOutlet) {
  const Sampled world(
      R"({"type": "constant", "value": -100}, {"type": "mountain", "height": 2500, "radius": 12000},
      {"type": "lake", "depth": 1200, "radius": 3500},)" +
      drainage(R"("lakes": 1)"));
  const Square square(0, 0, 40, 160, 0);
  const Heights water = square.of(world, "water");
  const Heights surface = square.of(world, "surface");
  const float level = surface[80 * 160 + 80];
  EXPECT_EQ(water[80 * 160 + 80], 2);
  EXPECT_GT(level, 900);
  int shore = 0;
  int leaks = 0;
  for (int i = 160; i < 159 * 160; ++i) {
    if (water[i] != 2 || surface[i] != level) continue;
    for (const int j : {i - 1, i + 1, i - 160, i + 160}) {
      shore += water[j] == 0 ? 1 : 0;
      leaks += water[j] != 3 && surface[j] < level - 10 ? 1 : 0;
    }
  }
  EXPECT_GT(shore, 100);
  EXPECT_LE(leaks, shore / 50);
  const auto way = downstream(world, 0, 0);
  EXPECT_EQ(way.points[1][1], level);
  EXPECT_TRUE(way.ends_at_sea);
}

TEST(Water, KeepsItsLevelUnderLaterLayersButFollowsAMapOfHeights) {
  const Square square(0, 0, 40, 200);
  const Sampled plain(island + drainage());
  const Sampled doubled(island + drainage() + R"(, {"type": "remap", "to": [0, 2]})");
  const Sampled roughened(island + drainage() +
                          R"(, {"type": "perlin", "frequency": 0.005, "amplitude": 4,
      "mask": [{"type": "field", "name": "above_water", "min": 10, "falloff": 9}]})");
  const Heights water = square.of(plain, "water");
  EXPECT_GT(std::ranges::count(water, 3), 100);
  EXPECT_EQ(square.of(doubled, "water"), water);
  EXPECT_EQ(square.of(roughened, "depth"), square.of(plain, "depth"));
  EXPECT_GT(largest(difference(square.of(roughened), square.of(plain))), 2);
  EXPECT_EQ(largest(square.of(doubled, "surface")), 2 * largest(square.of(plain, "surface")));
  EXPECT_EQ(downstream(doubled, 500, 0).points[3][1], 2 * downstream(plain, 500, 0).points[3][1]);
}

TEST(Water, RoutesFollowTheCoastWhenALaterLayerMovesIt) {
  const auto shifted = [](int metres) {
    return Sampled(island + drainage() + R"(, {"type": "constant", "value": )" +
                   std::to_string(metres) + "}");
  };
  const Sampled sunk = shifted(-100);
  const auto way = downstream(sunk, 300, 200);
  EXPECT_TRUE(way.ends_at_sea);
  EXPECT_GT(way.points[way.points.size() - 3][1], 0);
  const auto rivers = terrain::Rivers(sunk.terrain()).within({-6000, -6000, 6000, 6000}, 0, 0);
  EXPECT_FALSE(rivers.empty());
  for (const River& river : rivers) EXPECT_GT(river.points.front()[1], 0);

  const Sampled lifted = shifted(500);
  EXPECT_FALSE(downstream(lifted, 300, 200).ends_at_sea);
  const Square square(0, 0, 60, 220);
  const Heights water = square.of(lifted, "water");
  const Heights surface = square.of(lifted, "surface");
  for (std::size_t i = 0; i < water.size(); ++i)
    ASSERT_TRUE(water[i] != 3 || surface[i] > 500) << i;
}

TEST(Water, AboveWaterIsTheDropToTheFirstRiverDownstream) {
  const Sampled world(island + drainage());
  std::vector<double> errors;
  for (int i = 0; i < 40; ++i) {
    const auto way = downstream(world, scattered(6000, 40, 1)[i], scattered(6000, 40, 2)[i]);
    const auto wet =
        std::ranges::find_if(way.flows, [](float flow) { return flow > 0; }) - way.flows.begin();
    const double drop =
        way.points.front()[1] - way.points[std::min<std::size_t>(wet, way.points.size() - 1)][1];
    errors.push_back(std::abs(along(world, "above_water", {way.points.front()}).front() - drop) /
                     (drop + 10));
  }
  std::ranges::sort(errors);
  EXPECT_LT(errors[errors.size() / 2], 0.25);
}

}  // namespace
}  // namespace knoll::test

// Rivers that follow drawn lines.
#include "terrain/rivers.hpp"

#include "math/mercator.hpp"
#include "tests/placed/worlds.hpp"

namespace knoll::test {
namespace {

using places::Line;

const std::string island = R"({"type": "constant", "value": -60},
    {"type": "mountain", "height": 700, "radius": 6000},
    {"type": "perlin", "frequency": 0.0004, "amplitude": 90, "fractal": {"type": "fbm"}},
    {"type": "drainage", "finest": 32, "rivers": ["p"]})";

/// It winds half-way round the mountain, as no river would by itself.
Line spiral() {
  Line line;
  for (int k = 0; k <= 60; ++k) {
    const double out_m = 1200 + 80 * k;
    line.push_back({out_m * std::cos(k * 0.05), out_m * std::sin(k * 0.05)});
  }
  return line;
}

/// The water takes the line, in x and z, all the way from `start` down to the sea.
void expect_to_follow(const Sampled& world, const Line& line, const places::Position& start,
                      double within_m) {
  const terrain::Terrain& terrain = world.terrain();
  const terrain::Downstream way =
      terrain::Rivers(terrain).downstream(Places::points({&start[0], 1}, {&start[1], 1}, 0));
  EXPECT_TRUE(way.ends_at_sea);
  ASSERT_GT(way.points.size(), 50U);
  std::vector<double> x;
  std::vector<double> z;
  for (std::size_t k = 1; k < way.points.size(); ++k) {
    const auto [east, level, south] = way.points[k];
    ASSERT_LT(distance_to(line, east, south), within_m) << k;
    ASSERT_LE(level, way.points[k - 1][1]);
    x.push_back(east);
    z.push_back(south);
  }
  const Heights depths = terrain.values(terrain.field("depth"), Places::points(x, z, 0));
  EXPECT_LT(std::ranges::count(depths, 0.0F), std::ssize(depths) / 10);
}

TEST(DrawnRivers, RunDownTheirLinesWhicheverWayThoseWereDrawn) {
  const Line line = spiral();
  for (const std::string seed : {"0", "1", "2"}) {
    for (const Line& drawn : {line, Line(line.rbegin(), line.rend())}) {
      expect_to_follow(Sampled(island, place_p(line_json(drawn)), seed), line, line[2], 50);
    }
  }
}

TEST(DrawnRivers, CutThroughARiseAndTakeInATributary) {
  const Line stem = {{-2400, 300}, {0, 900}, {6000, 900}};
  const Line tributary = {{1000, -300}, {2000, -200}, {2900, 900}};
  const Sampled world(island, place_p(R"({"type": "MultiLineString", "coordinates": [)" +
                                      json_of(tributary) + ',' + json_of(stem) + "]}"));
  expect_to_follow(world, stem, {-2200, 350}, 50);
  expect_to_follow(world, {tributary[0], tributary[1], tributary[2], stem[2]}, {1100, -290}, 250);
}

TEST(DrawnRivers, CrossTheBorderOfAProvince) {
  // Provinces are 128 cells wide, so at this scale one ends at x = 8192.
  const Line line = {{6500, -500}, {8200, 600}, {11500, 300}};
  const Sampled world(R"({"type": "constant", "value": -30},
      {"type": "mountain", "height": 400, "radius": 5000, "center": [6500, 0]},
      {"type": "drainage", "scale": 128, "finest": 16, "rivers": ["p"]})",
                      place_p(line_json(line)));
  expect_to_follow(world, line, {6670, -390}, 30);
  EXPECT_EQ(broken_promise(world.terrain(), 7300, -200, 50, 20), "");
}

TEST(DrawnRivers, CrossTheAntimeridian) {
  Line lonlat;
  Line mapped;
  for (int k = 0; k <= 80; ++k) {
    const places::Position at = {177 + 0.15 * k, 1.5 * std::sin(0.12 * k)};
    lonlat.push_back({at[0] > 180 ? at[0] - 360 : at[0], at[1]});
    mapped.push_back({math::x_of_longitude(at[0]), math::z_of_latitude(at[1])});
  }
  const Sampled world(R"({"type": "constant", "value": -200},
      {"type": "mountain", "height": 2000, "radius": 1.4e6, "center": [19700000, 0]},
      {"type": "drainage", "finest": 2000, "rivers": ["p"]})",
                      on_sphere + place_p(line_json(lonlat)));
  expect_to_follow(world, mapped, mapped[2], 4000);
}

TEST(DrawnRivers, FaultsNameThePlaceOrTheScaleThatWouldDo) {
  const std::string long_line = place_p(line_json({{0, 0}, {90000, 0}}));
  EXPECT_THAT(
      refusal([&] { Sampled(R"({"type": "drainage", "scale": 64, "rivers": ["p"]})", long_line); }),
      HasSubstr(
          "/layers/0/rivers: has a line that is too long for a scale of 64; use a scale of 1024"));
  EXPECT_EQ(refusal([&] { Sampled(island, long_line); }), "nothing was refused");
  EXPECT_THAT(refusal([&] { Sampled(R"({"type": "drainage", "rivers": ["q"]})", long_line); }),
              HasSubstr(R"(/layers/0/rivers/0: unknown place "q")"));
  EXPECT_THAT(
      refusal([] { Sampled(island, place_p(R"({"type": "Point", "coordinates": [0, 0]})")); }),
      HasSubstr("has no line for a river"));
}

TEST(DrawnIsland, GetsValleysOfASizeToSuitIt) {
  const auto land = [](const std::string& keys) {
    return Sampled(R"({"type": "constant", "value": -20}, {"type": "constant", "value": 300,
                       "mask": [{"type": "place", "place": "p", "max": -900, "falloff": 1100}]},
                      {"type": "drainage")" +
                       keys + "}",
                   place_p(R"({"type": "Polygon", "coordinates":
                       [[[-1000, -900], [1000, -900], [1000, 900], [-1000, 900], [-1000, -900]]]})"))
        .square(-1000, -1000, 40, 50);
  };
  // The power of two that is nearest to a twentieth of 2 km.
  EXPECT_TRUE(same_bits(land(""), land(R"(, "scale": 128)")));
}

TEST(DrawnIsland, IsAsWideAsItsMaskReaches) {
  const auto land = [](const std::string& keys) {
    return Sampled(R"({"type": "constant", "value": -20}, {"type": "constant", "value": 300,
                       "mask": [{"type": "place", "place": "p", "falloff": 2000}]},
                      {"type": "drainage")" +
                       keys + "}",
                   place_p(line_json({{0, 0}, {100, 0}})))
        .square(-1000, -1000, 40, 50);
  };
  EXPECT_TRUE(same_bits(land(""), land(R"(, "scale": 256)")));
}

}  // namespace
}  // namespace knoll::test

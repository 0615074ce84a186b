// Roads, and the bundled island that has one.
#include <fmt/ranges.h>

#include "assets/assets.hpp"
#include "places/outline.hpp"
#include "terrain/placed/grading.hpp"
#include "tests/placed/worlds.hpp"
#include "world/bundled.hpp"

namespace knoll::test {
namespace {

using math::Vec;

/// Points a metre apart along a plane world's road, `aside_m` to the left of its middle.
struct Walk {
  Walk(const Sampled& world, const std::string& name, double aside_m = 0, std::size_t line = 0) {
    const auto& all = world.world().definition().assets().places();
    const assets::Place& place = *std::ranges::find(all, name, &assets::Place::name);
    const places::Path path = places::lines_of(*place.geometry, {}, place.bend_radius_m)[line];
    double along_m = 0;
    for (std::size_t k = 1; k < path.size(); along_m -= length(path[k] - path[k - 1]), ++k) {
      const Vec way = direction(path[k] - path[k - 1]);
      for (; along_m < length(path[k] - path[k - 1]); ++along_m) {
        x.push_back(path[k - 1].x + way.x * along_m - way.y * aside_m);
        z.push_back(path[k - 1].y + way.y * along_m + way.x * aside_m);
      }
    }
  }

  Heights read(const Sampled& world, const char* field = "height", double footprint = 0) const {
    return world.terrain().values(world.terrain().field(field), Places::points(x, z, footprint));
  }

  std::vector<double> x;
  std::vector<double> z;
};

Heights rises(const Heights& heights) {
  return difference({heights.begin() + 1, heights.end()}, heights);
}

const std::string winding = place_p(line_json({{0, 0}, {900, 100}, {1000, 900}, {2200, 700}}));

TEST(Road, IsLevelAcrossKeepsItsGradeAndMeetsTheGroundAtItsEnds) {
  const Sampled bare(rolling);
  const Sampled world(rolling + R"(, {"type": "road", "place": "p", "max_grade": 0.07})", winding);
  const Walk middle(world, "p");
  const Heights heights = middle.read(world);
  ASSERT_GT(largest(rises(middle.read(bare))), 0.25);
  EXPECT_LE(largest(rises(heights)), 0.07);
  EXPECT_LT(largest(rises(rises(heights))), 0.04);
  for (const double aside_m : {-3.9, 3.9}) {
    EXPECT_LT(largest(difference(Walk(world, "p", aside_m).read(world), heights)), 0.03);
  }
  EXPECT_NEAR(heights.front(), bare.at(0, 0), 0.5);
  EXPECT_NEAR(heights.back(), bare.at(2200, 700), 0.5);
  const Walk beyond(world, "p", 29.2);
  EXPECT_TRUE(same_bits(beyond.read(world), beyond.read(bare)));
}

TEST(Road, FollowsGroundThatIsGentleEnough) {
  const std::string ground = R"({"type": "constant", "value": 500},
                                {"type": "perlin", "frequency": 0.002, "amplitude": 15})";
  const Sampled world(ground + R"(, {"type": "road", "place": "p"})", winding);
  const Walk middle(world, "p");
  EXPECT_LT(largest(difference(middle.read(world), middle.read(Sampled(ground)))), 0.1);
}

TEST(Road, BendsAreArcsThatMasksFollow) {
  const Sampled world(
      R"({"type": "constant", "value": 9}, {"type": "road", "place": "p", "bend_radius": 100},
      {"type": "constant", "value": 1, "mask": [{"type": "place", "place": "p", "max": 0.1}]})",
      place_p(line_json({{0, 0}, {500, 0}, {500, 500}})));
  for (const double angle : {0.1, 0.785, 1.3}) {
    EXPECT_EQ(world.at(400 + 100 * std::sin(angle), 100 - 100 * std::cos(angle)), 10);
  }
  EXPECT_EQ(world.at(500, 0), 9);
}

TEST(Road, LeavesNoCliffBetweenTheLegsOfAHairpin) {
  const Sampled world(
      R"({"type": "mountain", "profile": "cone", "center": [0, 3000], "radius": 4000},
                         {"type": "road", "place": "p", "falloff": 60})",
      place_p(line_json({{0, 0}, {400, 20}, {0, 45}, {400, 70}})));
  const Heights across =
      world.terrain().heights(Places::grid(axis(150, 1, 1), axis(-80, 0.1, 2400), 0));
  // The legs differ by metres, and the samples are 0.1 m apart.
  EXPECT_GT(std::abs(world.at(150, 35.6) - world.at(150, 54.4)), 3);
  EXPECT_LT(largest(rises(across)), 0.25);
}

TEST(Road, LinesOfOnePlaceMeetAtOneHeight) {
  const Sampled world(rolling + R"(, {"type": "road", "place": "p", "max_grade": 0.06})",
                      place_p(R"({"type": "MultiLineString", "coordinates": [[[0, 0], [2000, 0]],
                                  [[700, -900], [700, 900]], [[1400, 900], [1400, 0]]]})"));
  for (const std::size_t line : {0, 1, 2}) {
    EXPECT_LT(largest(rises(Walk(world, "p", 0, line).read(world))), 0.13) << line;
  }
}

TEST(Road, MeetsItselfAtOneHeight) {
  const std::string loop =
      place_p(line_json({{-900, 0}, {900, 0}, {900, 900}, {0, 900}, {0, -900}}));
  for (const char* seed : {"0", "1", "2"}) {
    const Sampled world(rolling + R"(, {"type": "road", "place": "p", "max_grade": 0.06})", loop,
                        seed);
    EXPECT_LT(largest(rises(Walk(world, "p").read(world))), 0.2) << seed;
  }
}

TEST(Road, KeepsItsGradeThroughPiecesInAnyOrder) {
  std::vector<std::string> pieces;
  for (int k = 0; k < 19; ++k) {
    const int start = k * 7 % 19 * 100;
    pieces.push_back(
        fmt::format("[[{}, 0], [{}, 0]]", start + k % 2 * 100, start + 100 - k % 2 * 100));
  }
  const Sampled world(rolling + R"(, {"type": "road", "place": "p", "max_grade": 0.06})",
                      place_p(fmt::format(R"({{"type": "MultiLineString", "coordinates": [{}]}})",
                                          fmt::join(pieces, ", "))));
  EXPECT_LE(
      largest(rises(world.terrain().heights(Places::grid(axis(0, 1, 1900), axis(0, 1, 1), 0)))),
      0.06);
}

TEST(Road, KeepsItsGradeWhereLinesShareAStretch) {
  for (const char* lines : {"[[0, 0], [1200, 0]], [[1900, 0], [500, 0]]",
                            "[[0, 0], [1900, 0]], [[300, -800], [300, 0], [1300, 0], [1300, 900]]",
                            "[[0, 0], [1900, 0], [600, 0]]"}) {
    const Sampled world(
        rolling + R"(, {"type": "road", "place": "p", "max_grade": 0.06})",
        place_p(fmt::format(R"({{"type": "MultiLineString", "coordinates": [{}]}})", lines)));
    const Heights along = world.terrain().heights(Places::grid(axis(0, 1, 1890), axis(0, 1, 1), 0));
    EXPECT_LT(largest(rises(along)), 0.15) << lines;
  }
}

TEST(Road, CutsNoLowerThanALakeBesideIt) {
  const std::string crater = R"({"type": "constant", "value": -50},
      {"type": "mountain", "height": 1200, "radius": 6000},
      {"type": "lake", "depth": 600, "radius": 1800}, {"type": "drainage", "lakes": 1})";
  const Sampled world(crater + R"(, {"type": "road", "place": "p"})",
                      place_p(line_json({{-1150, -4000}, {-1150, 4000}})));
  const float level =
      world.terrain()
          .values(world.terrain().field("surface"), Places::grid(axis(0, 1, 1), axis(0, 1, 1), 0))
          .front();
  ASSERT_GT(level, world.at(0, 0) + 50);
  EXPECT_GT(world.at(-1150, 508), level);
}

TEST(Road, KeepsItsGradeInTrueMetresOverAPole) {
  const Sampled world(rolling + R"(, {"type": "road", "place": "p", "max_grade": 0.05})",
                      on_sphere + place_p(line_json({{10, 89.98}, {-170, 89.98}})));
  Heights heights;
  for (int step = -199; step < 200; ++step) {
    heights.push_back(at_lonlat(world, step < 0 ? 10 : -170, 90 - std::abs(step) * 1e-4));
  }
  EXPECT_NEAR(largest(rises(heights)) / 11.132, 0.0495, 0.0005);
}

TEST(Road, StaysDryOverRiversAndTheSea) {
  const std::string island = R"({"type": "constant", "value": -60},
      {"type": "mountain", "height": 500, "radius": 5000}, {"type": "drainage", "width": 4})";
  const Sampled bare(island);
  const Sampled world(island + R"(, {"type": "road", "place": "p", "clearance": 2})",
                      place_p(line_json({{-4500, 2400}, {2600, 2400}, {2600, -4500}})));
  for (const double aside_m : {-3.9, 0.0, 3.9}) {
    const Walk walk(world, "p", aside_m);
    const Heights kinds = walk.read(bare, "water");
    ASSERT_GT(std::ranges::count(kinds, 3.0F), 20);
    ASSERT_GT(std::ranges::count(kinds, 1.0F), 20);
    const Heights above = difference(walk.read(world), walk.read(bare, "surface"));
    for (std::size_t i = 0; i < kinds.size(); ++i)
      ASSERT_TRUE(kinds[i] == 0 || above[i] > 1.5) << i;
    for (const double footprint : {0.0, 30.0}) {
      EXPECT_EQ(largest(walk.read(world, "depth", footprint)), 0);
    }
  }
  EXPECT_LE(largest(rises(Walk(world, "p").read(world))), 0.1);
}

TEST(Road, NeedsALine) {
  EXPECT_THAT(refusal([] {
                Sampled(R"({"type": "road", "place": "p"})",
                        place_p(R"({"type": "Point", "coordinates": [0, 0]})"));
              }),
              HasSubstr(R"(/layers/0/place: "p" has no line)"));
}

TEST(Road, ManyVeryLongOnesAreRefusedBeforeTheyFillMemory) {
  std::string layers = rolling;
  for (int width = 1; width < 40; ++width) {
    layers += fmt::format(R"(, {{"type": "road", "place": "p", "width": {}}})", width);
  }
  EXPECT_THAT(refusal([&] {
                Sampled(layers, place_p(line_json({{0, 0}, {1e9, 0}})));
              }),
              HasSubstr("over the limit of 64 MiB"));
}

TEST(Grading, CutsThroughANarrowRidgeAndSplitsAClimbThatIsTooSteep) {
  std::vector<double> ground(101, 10);
  ground[50] = 60;
  const std::vector<double> floor(101, -1e9);
  EXPECT_LE(std::ranges::max(terrain::graded({ground, floor, {}, 1, 0})), 11);
  for (std::size_t k = 0; k < ground.size(); ++k) ground[k] = 3.0 * static_cast<double>(k);
  const std::vector<double> climb = terrain::graded({ground, floor, {}, 1, 2});
  EXPECT_NEAR(climb.front(), 100, 1e-9);
  EXPECT_NEAR(climb.back(), 200, 1e-9);
}

TEST(Isle, HasFewLayersADryRoadAndNoTreeInItsTownOrOnItsRoad) {
  const auto file = std::ranges::find(world::bundled_worlds(), "isle", &world::BundledWorld::id);
  const auto definition = std::make_shared<world::Definition>(file->text);
  EXPECT_LE(definition->values()["layers"].items.size(), 15U);
  const Sampled isle(definition, "0");
  const Walk road(isle, "road");
  EXPECT_EQ(largest(road.read(isle, "depth")), 0);
  EXPECT_LE(largest(rises(road.read(isle))), 0.1);

  places::Line middle;
  for (std::size_t i = 0; i < road.x.size(); i += 20) middle.push_back({road.x[i], road.z[i]});
  const auto& all = definition->assets().places();
  const places::Line& town =
      std::ranges::find(all, "town", &assets::Place::name)->geometry->features[0].polygons[0][0];
  std::map<std::string_view, int> counts;
  for (const features::Object& object :
       isle.world().objects().within({{0, 1}, {4000, 1500}, {1, 1}}, 0)) {
    const auto [x, y, z] = object.position;
    ++counts[object.kind];
    ASSERT_EQ(brute_force({town}, x, z) < 0, object.kind == "house") << x << ' ' << z;
    ASSERT_GT(distance_to(middle, x, z), 10);
  }
  EXPECT_GT(counts["tree"], 1000);
  EXPECT_GT(counts["house"], 50);
}

}  // namespace
}  // namespace knoll::test

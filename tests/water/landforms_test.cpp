// Plateaus, gorges, coasts and rock.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "params/fault.hpp"
#include "tests/water/worlds.hpp"

namespace knoll::test {
namespace {

template <class Holds>
double share_where(const Heights& values, const Holds& holds) {
  return static_cast<double>(std::ranges::count_if(values, holds)) /
         static_cast<double>(values.size());
}

const std::string everywhere = R"([{"type": "height", "min": -1e6}])";

TEST(Landforms, APlateauHasLevelTopsBetweenItsGorges) {
  const auto level_share = [](const std::string& keys) {
    const Heights slopes =
        Square(0, 0, 150, 120, 60).of(Sampled(uplands + drainage(keys)), "slope");
    return share_where(slopes, [](float degrees) { return degrees < 6; });
  };
  EXPECT_GT(level_share(R"("plateau_mask": )" + everywhere), 1.5 * level_share(""));
}

TEST(Landforms, GorgesSteepenTheSidesOfRivers) {
  const auto beside_rivers = [](const std::string& keys) {
    const Sampled world(countries + drainage(R"("relief": 0.3, )" + keys));
    const Square square(0, 0, 400, 100, 60);
    Heights slopes = square.of(world, "slope");
    std::ranges::sort(slopes);
    return slopes[slopes.size() * 95 / 100];
  };
  EXPECT_GT(beside_rivers(R"("gorges": 3)"), 1.3 * beside_rivers(R"("gorges": 0)"));
}

TEST(Landforms, WithoutDetailTheCoastStaysAndTheBitsAreTheSameEverywhere) {
  const Sampled quick(island + drainage(R"("keep_detail": false)"));
  const Square square(0, 0, 100, 120);
  const auto is_sea = [](float kind) { return kind == 1; };
  EXPECT_NEAR(share_where(square.of(quick, "water"), is_sea),
              share_where(square.of(Sampled(island + drainage()), "water"), is_sea), 0.01);
  EXPECT_EQ(broken_promise(quick.terrain(), 2000, -400, 90, 20), "");
}

TEST(Landforms, TheSeaFloodsValleysAndRiversStillEndInIt) {
  const Square square(0, 0, 50, 240);
  const auto shore_length = [&](const Sampled& world) {
    const Heights heights = square.of(world);
    int crossings = 0;
    for (std::size_t i = 1; i < heights.size(); ++i)
      crossings += (heights[i] < 0) != (heights[i - 1] < 0) ? 1 : 0;
    return crossings;
  };
  const Sampled drowned(island + drainage(R"("estuaries": 80)"));
  EXPECT_GT(shore_length(drowned), 1.15 * shore_length(Sampled(island + drainage())));
  const terrain::Downstream way = downstream(drowned, 300, 200);
  EXPECT_TRUE(way.ends_at_sea);
  EXPECT_EQ(way.points.back()[1], 0);
}

TEST(Landforms, DeltasAreNewLowLandAndDamNoRiver) {
  const std::string gentle = R"({"type": "constant", "value": -12},
      {"type": "mountain", "height": 160, "radius": 40000},)";
  const Sampled plain(gentle + drainage(R"("rain": 3000)"));
  const Sampled muddy(gentle + drainage(R"("rain": 3000, "deltas": 1)"));
  const Square square(0, 0, 300, 280, 120);
  const Heights before = square.of(plain);
  const Heights after = square.of(muddy);
  const Heights flow_before = square.of(plain, "flow");
  const Heights flow_after = square.of(muddy, "flow");
  int built = 0;
  for (std::size_t i = 0; i < before.size(); ++i) {
    built += before[i] < 0 && after[i] > 0 ? 1 : 0;
    ASSERT_LE(after[i], std::max(before[i], 3.0F));
    ASSERT_GE(flow_after[i], flow_before[i]);
  }
  EXPECT_GT(built, 100);
  EXPECT_EQ(broken_promise(muddy.terrain(), 26000, -9000, 400, 120), "");
}

TEST(Landforms, RockAndShoreLeaveRiversAndLakesAsTheyAre) {
  const std::string rivers = island + drainage(R"("width": 4, "lakes": 1)");
  const Sampled bare(rivers);
  const Sampled rocky(rivers + R"(, {"type": "shore"},
                                    {"type": "strata", "strength": 1, "slope": 0.1})");
  const Square square(0, 0, 37, 280, 4);
  const Heights before = square.of(bare, "water");
  const Heights after = square.of(rocky, "water");
  for (std::size_t i = 0; i < before.size(); ++i) ASSERT_EQ(before[i] > 1, after[i] > 1) << i;
  EXPECT_GT(share_where(before, [](float kind) { return kind == 3; }), 0.001);
  EXPECT_GT(largest(difference(square.of(rocky), square.of(bare))), 10);
}

TEST(Landforms, StrataMakeCliffsOnSteepGroundAlone) {
  const auto slopes_of_cone = [](int height) {
    const Sampled world(R"({"type": "mountain", "profile": "cone", "radius": 2000, "height": )" +
                        std::to_string(height) + R"(}, {"type": "strata"})");
    return Square(900, 0, 8, 100, 1).of(world, "slope");
  };
  const Heights steep = slopes_of_cone(1300);  // 33 degrees
  EXPECT_GT(share_where(steep, [](float degrees) { return degrees > 50; }), 0.03);
  EXPECT_GT(share_where(steep, [](float degrees) { return degrees < 40; }), 0.6);
  EXPECT_NEAR(std::ranges::max(slopes_of_cone(300)), std::atan(0.15) * 180 / M_PI, 0.01);
}

TEST(Landforms, WavesCutACliffIntoASteepShoreAndHeapABeachOnAGentleOne) {
  // The shore of these cones is at x = 1000.
  const auto cone = [](int rise) {
    return Sampled(fmt::format(R"({{"type": "constant", "value": {}}},
        {{"type": "mountain", "profile": "cone", "radius": 2000, "height": {}}},
        {{"type": "shore", "retreat": 100, "beach": 2}})",
                               -rise, 2 * rise));
  };
  const Sampled steep = cone(300);
  EXPECT_LT(steep.at(920, 0), 0);
  EXPECT_NEAR(steep.at(895, 0), 31.5, 0.01);
  const Sampled gentle = cone(2);
  EXPECT_NEAR(gentle.at(1000, 0), 0, 0.01);
  EXPECT_GT(gentle.at(850, 0), 1.2);
}

TEST(Landforms, WavesStillCutCliffsAfterEstuariesAreLiftedOrDrainedAgain) {
  const std::string drowned = island + drainage(R"("estuaries": 12)");
  const Square square(0, 0, 50, 240);
  for (const std::string& later :
       {std::string(R"({"type": "constant", "value": 8})"), drainage(R"("seed": 2)")}) {
    const std::string layers = fmt::format("{}, {}", drowned, later);
    const Heights cut = difference(square.of(Sampled(layers)),
                                   square.of(Sampled(layers + R"(, {"type": "shore"})")));
    EXPECT_GT(std::ranges::count_if(cut, [](float metres) { return std::abs(metres) > 3; }), 100)
        << later;
  }
}

TEST(Landforms, WavesLeaveLowHillsInlandAlone) {
  const std::string low = R"({"type": "constant", "value": 5},
      {"type": "perlin", "frequency": 0.0003, "amplitude": 40, "fractal": {"type": "fbm"}},)" +
                          drainage();
  const auto land = [](const std::string& layers) {
    return std::ranges::count_if(Square(0, 0, 100, 200, 8).of(Sampled(layers)),
                                 [](float height) { return height > 0; });
  };
  EXPECT_GT(land(low + R"(, {"type": "shore"})"), 0.9 * land(low));
}

TEST(Landforms, AShoreIsRefusedAboveStrata) {
  EXPECT_THAT([] { Sampled(island + R"({"type": "strata"}, {"type": "shore"})"); },
              testing::ThrowsMessage<params::InputError>(testing::HasSubstr("put shore first")));
}

/// The greatest step between neighbours 2 cm apart, along lines of 3 km from west to east.
double greatest_step(const Sampled& world) {
  const Heights heights =
      world.terrain().heights(Places::grid(axis(-1500, 0.02, 150000), axis(-900, 600, 4), 0));
  double step = 0;
  for (std::size_t i = 1; i < heights.size(); ++i) {
    if (i % 150000 > 0) step = std::fmax(step, std::abs(heights[i] - heights[i - 1]));
  }
  return step;
}

TEST(Landforms, RockAndCliffsDoNotTearAtCreasesOrAtTheEdgeOfAMask) {
  const std::string ridges =
      R"({"type": "ridged", "frequency": 0.002, "amplitude": 250}, {"type": "constant", "value": 120})";
  const std::string patchy = ridges + ',' +
                             drainage(
                                 R"("scale": 500, "finest": 32,
          "mask": [{"type": "perlin", "frequency": 0.001, "min": 0.3, "falloff": 0.4}])");
  for (const std::string& land : {ridges, patchy}) {
    for (const std::string layer : {R"(, {"type": "strata"})", R"(, {"type": "shore"})"}) {
      EXPECT_LT(greatest_step(Sampled(land + layer)), 2) << land << layer;
    }
  }
}

TEST(Landforms, WavesCutNoCliffWhereThereIsNoSea) {
  const std::string land =
      R"({"type": "constant", "value": 20}, {"type": "mountain", "height": 900, "radius": 1500})";
  EXPECT_GE(std::ranges::min(Square(0, 0, 20, 200, 0).of(Sampled(land + R"(, {"type": "shore"})"))),
            19.99);
}

const std::string creek =
    R"("places": {"p": {"type": "LineString", "coordinates": [[0, -2000], [0, 2000]]}},)";

TEST(Landforms, ASteepBankIsNotCopiedOntoTheLevelGroundBesideIt) {
  const auto beside = [&](const std::string& plain_m, const std::string& layer,
                          const Square& square) {
    return square.of(Sampled(R"({"type": "constant", "value": -70,
        "mask": [{"type": "place", "place": "p", "max": 15, "falloff": 5}]},
        {"type": "constant", "value": )" +
                                 plain_m + "}," + layer,
                             creek));
  };
  EXPECT_GE(std::ranges::min(beside("10", R"({"type": "shore"})", Square(260, 0, 4, 100, 0))), 10);
  const std::string rolling =
      R"({"type": "perlin", "frequency": 0.02, "amplitude": 2}, {"type": "shore"})";
  EXPECT_GE(std::ranges::min(beside("10", rolling, Square(260, 0, 4, 100, 0))), 8);
  EXPECT_THAT(beside("300", R"({"type": "strata"})", Square(34, 0, 1, 20, 0)), testing::Each(300));
}

}  // namespace
}  // namespace knoll::test

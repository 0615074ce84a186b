// What later layers and masks do to the water and hillsides of a drainage layer.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <numbers>

#include "params/fault.hpp"
#include "tests/water/worlds.hpp"

namespace knoll::test {
namespace {

TEST(Stacking, LayersChangeTheHillsideFieldAsFarAsTheyChangeTheGround) {
  const std::string land = uplands + drainage(R"("relief": 2)");
  const auto hillsides = [&](const std::string& layer) {
    const Sampled world(
        land + layer,
        R"("places": {"p": {"type": "LineString", "coordinates": [[-900, 0], [900, 0]]}},)");
    Heights rises = Square(0, 0, 20, 30, 0).of(world, "hillside");
    for (float& degrees : rises) degrees = std::tan(degrees * std::numbers::pi_v<float> / 180);
    return rises;
  };
  const Heights bare = hillsides("");
  ASSERT_GT(mean(bare), 0.1);
  const std::string flatten = R"(, {"type": "flatten", "place": "p", "margin": 400)";
  EXPECT_EQ(largest(hillsides(flatten + '}')), 0);
  EXPECT_EQ(largest(hillsides(R"(, {"type": "road", "place": "p", "width": 800})")), 0);
  EXPECT_NEAR(mean(hillsides(flatten + R"(, "opacity": 0.25})")), 0.75 * mean(bare), 1e-3);

  // The mask is 0 in the southern rows, which share a block with the others.
  const Heights ledges = hillsides(R"(, {"type": "strata", "slope": 1,
      "mask": [{"type": "place", "place": "p", "max": 100}]})");
  EXPECT_FALSE(same_bits(ledges, bare));
  EXPECT_TRUE(std::equal(bare.end() - 200, bare.end(), ledges.end() - 200));
}

TEST(Stacking, FlattenTakesRiversDownWithTheGroundAndLeavesItsPlaceDry) {
  const std::string land = uplands + drainage(R"("width": 8)");
  const std::string town = R"("places": {"p": {"type": "Point", "coordinates": [0, 0]}},)";
  const std::string flattened =
      land +
      R"(, {"type": "flatten", "place": "p", "height": 900, "margin": 2200, "falloff": 3000)";
  const Square around(0, 0, 30, 300, 0);
  const Square within(0, 0, 30, 100, 0);
  const Heights before = around.of(Sampled(land), "depth");
  ASSERT_GT(largest(within.of(Sampled(land), "depth")), 0.1);
  EXPECT_EQ(largest(within.of(Sampled(flattened + '}', town), "depth")), 0);
  for (const std::string keys : {"}", R"(, "opacity": 0.5})"}) {
    const Heights depths = around.of(Sampled(flattened + keys, town), "depth");
    EXPECT_LT(std::ranges::max(difference(depths, before)), 0.01) << keys;
  }
}

const std::string crater =
    island + R"({"type": "lake", "center": [2000, 0], "radius": 1200, "depth": 450},)";
const std::string by_the_lake = R"("places": {"p": {"type": "Point", "coordinates": [2500, 0]}},)";

TEST(Stacking, ATownOnALakeIsNotBelowItAndStaysDryUnderLaterLayers) {
  const std::string land = crater + drainage(R"("lakes": 1)");
  const Square within(2500, 0, 10, 20, 0);
  ASSERT_GT(largest(within.of(Sampled(land), "depth")), 20);
  const float lake_m = std::ranges::min(within.of(Sampled(land), "surface"));
  const std::string town = land + R"(, {"type": "flatten", "place": "p", "margin": 150})";
  EXPECT_GT(std::ranges::min(within.of(Sampled(town, by_the_lake))), lake_m - 0.01);
  EXPECT_EQ(largest(within.of(
                Sampled(town + R"(, {"type": "perlin", "frequency": 0.05, "amplitude": 30})",
                        by_the_lake),
                "depth")),
            0);
}

TEST(Stacking, ALakeThinsOutWithTheMaskOfADrainageLayer) {
  const std::string mask =
      R"("mask": [{"type": "place", "place": "p", "max": 200, "falloff": 400}])";
  const std::array stacks = {drainage(R"("lakes": 1,)" + mask),
                             drainage(R"("lakes": 1)") + ',' + drainage(R"("lakes": 0,)" + mask)};
  for (const std::string& layers : stacks) {
    constexpr int side = 200;
    const Heights depths =
        Square(1950, 0, 1, side, 0).of(Sampled(crater + layers, by_the_lake), "depth");
    ASSERT_GT(largest(depths), 5);
    for (std::size_t i = 1; i < side; ++i) ASSERT_NEAR(depths[i], depths[i - 1], 2) << layers;
  }
}

TEST(Stacking, ALayerThatMovesOrAvoidsWaterTakesNoLevel) {
  const std::string line =
      R"("places": {"p": {"type": "LineString", "coordinates": [[0, 0], [0, 900]]}},)";
  for (const std::string keys : {R"("perlin", "blend": "distort")", R"("flatten", "place": "p")",
                                 R"("road", "place": "p")"}) {
    const std::string layers =
        fmt::format(R"({}{}, {{"level": 40, "type": {}}})", island, drainage(), keys);
    EXPECT_THAT([&] { Sampled(layers, line); },
                testing::ThrowsMessage<params::InputError>(testing::HasSubstr("/layers/4/level")));
  }
}

}  // namespace
}  // namespace knoll::test

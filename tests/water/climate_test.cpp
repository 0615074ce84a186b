// Temperature and rain, against the rules of thumb that they stand for.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "params/fault.hpp"
#include "tests/water/worlds.hpp"

namespace knoll::test {
namespace {

std::string climate(const std::string& keys = "") {
  return R"("climate": {"variety": 0)" + (keys.empty() ? "" : ", " + keys) + "},";
}

const std::string open_sea = R"({"type": "constant", "value": -100})";
const std::string lone_peak =
    R"({"type": "constant", "value": 50}, {"type": "mountain", "height": 3000, "radius": 30000})";

float value_at(const Sampled& world, const std::string& name, double x, double z) {
  return field_at(world, name, Places::points({&x, 1}, {&z, 1}, 0)).front();
}

float on_globe(const Sampled& world, const std::string& name, double lon, double lat) {
  return field_at(world, name, Places::lonlat_points({&lon, 1}, {&lat, 1}, 0)).front();
}

TEST(Climate, RunsFromTheEquatorToThePolesInBeltsOfRain) {
  const Sampled world(open_sea, on_sphere + climate(R"("equator": 30, "pole": -10)"));
  EXPECT_NEAR(on_globe(world, "temperature", 17, 0), 30, 0.1);
  EXPECT_NEAR(on_globe(world, "temperature", 17, -90), -10, 0.1);
  EXPECT_NEAR(on_globe(world, "rain", 17, 50), 1200, 150);
  EXPECT_GT(on_globe(world, "rain", 17, 0), 2 * on_globe(world, "rain", 17, 50));
  EXPECT_LT(on_globe(world, "rain", 17, 80), 0.4 * on_globe(world, "rain", 17, 50));
  const Sampled land(R"({"type": "constant", "value": 10})", on_sphere + climate());
  EXPECT_LT(on_globe(land, "rain", 17, -25), 250);  // a desert, as at that latitude on Earth
}

TEST(Climate, CoolsWithHeightAtTheLapseRate) {
  const Sampled world(R"({"type": "mountain", "height": 2000, "radius": 300})",
                      climate(R"("lapse": 7, "scale": 50000)"));
  EXPECT_NEAR(value_at(world, "temperature", 400, 0) - value_at(world, "temperature", 0, 0), 14,
              0.1);
}

TEST(Climate, ARangeCastsARainShadowDownwind) {
  for (const auto& [wind, x, z] : {std::tuple{270, 1, 0}, {0, 0, 1}, {90, -1, 0}}) {
    const Sampled world(lone_peak, climate(R"("scale": 4000, "wind": )" + std::to_string(wind)));
    EXPECT_GT(value_at(world, "rain", -18e3 * x, -18e3 * z),
              1.8 * value_at(world, "rain", 18e3 * x, 18e3 * z))
        << wind;
  }
}

TEST(Climate, DriesInlandToItsShare) {
  const Sampled world(R"({"type": "constant", "value": -1},
      {"type": "mountain", "height": 4, "radius": 400000, "profile": "cone"})",
                      climate(R"("scale": 2000, "rain": 1000, "inland": 0.25)"));
  EXPECT_GT(value_at(world, "rain", -298e3, 0), 750);
  EXPECT_NEAR(value_at(world, "rain", 0, 0), 250, 15);
}

TEST(Climate, FeedsTheRiversUnlessTheyHaveRainOfTheirOwn) {
  const auto greatest_flow = [](const std::string& rain, const std::string& keys) {
    const Sampled world(island + drainage(R"("min_flow": 0.0001)" + keys), climate(rain));
    return std::ranges::max(Square(0, 0, 60, 180).of(world, "flow"));
  };
  EXPECT_GT(greatest_flow(R"("rain": 2000)", ""), 10 * greatest_flow(R"("rain": 300)", ""));
  EXPECT_EQ(greatest_flow(R"("rain": 2000)", R"(, "rain": 800)"),
            greatest_flow(R"("rain": 300)", R"(, "rain": 800)"));
}

TEST(Climate, FadesToItsMeanOnAPlaneAsOneZoomsOut) {
  const Sampled world(uplands + R"({"type": "constant", "value": 0})",
                      R"("climate": {"scale": 2000},)");
  const auto mean_at = [&](const char* field, double footprint) {
    return mean(Square(3e5, -2e5, 4000, 128, footprint).of(world, field));
  };
  EXPECT_NEAR(mean_at("rain", 4000) / mean_at("rain", 2000), 1, 0.15);
  EXPECT_NEAR(mean_at("temperature", 4000), mean_at("temperature", 2000), 1);
}

TEST(Climate, FeedsFewRiversWhereSnowDoesNotMelt) {
  const auto greatest_flow = [](const std::string& latitude) {
    const Sampled world(island + drainage(R"("min_flow": 0.0001)"),
                        climate(R"("rain": 2000, "latitude": )" + latitude));
    return std::ranges::max(Square(0, 0, 60, 180).of(world, "flow"));
  };
  EXPECT_LT(greatest_flow("89"), 0.05 * greatest_flow("30"));
}

TEST(Climate, HasNoSeamBetweenChartsAt180DegreesOrAtAPole) {
  const Sampled plane(countries + R"({"type": "clamp"})", R"("climate": {"scale": 1000},)");
  const Sampled globe(continents + R"({"type": "clamp"})", on_sphere + R"("climate": {},)");
  for (const char* name : {"rain", "temperature"}) {
    EXPECT_NEAR(value_at(plane, name, 63999.99, 500), value_at(plane, name, 64000.01, 500), 0.05);
    EXPECT_NEAR(value_at(plane, name, 500, -0.01), value_at(plane, name, 500, 0.01), 0.05);
    EXPECT_NEAR(on_globe(globe, name, 179.999999, 40), on_globe(globe, name, -179.999999, 40), 0.1);
    EXPECT_NEAR(on_globe(globe, name, 10, 89.99999), on_globe(globe, name, 140, 89.99999), 0.1);
  }
}

TEST(Climate, ASphereRefusesTheKeysOfAPlane) {
  for (const std::string key : {"latitude", "wind", "scale"}) {
    const std::string keys = on_sphere + climate(fmt::format(R"("{}": 20)", key));
    EXPECT_THAT([&] { const Sampled globe(open_sea, keys); },
                testing::ThrowsMessage<params::InputError>(
                    testing::HasSubstr(fmt::format("/climate/{}: is for a plane", key))));
  }
}

TEST(Climate, MasksLayersWithTheSameBitsEverywhere) {
  const std::string layers = countries + R"({"type": "constant", "value": 90, "mask": [
      {"type": "field", "name": "rain", "min": 3000, "falloff": 3000},
      {"type": "field", "name": "temperature", "min": 50, "falloff": 100}]})";
  for (const std::string& surface : {std::string(), on_sphere}) {
    const Sampled world(layers, surface + R"("climate": {},)");
    EXPECT_EQ(broken_promise(world.terrain(), -9e4, -4e4, 5300, 900), "") << surface;
    EXPECT_GT(world.at(5, 5), Sampled(countries + R"({"type": "clamp"})", surface).at(5, 5));
  }
}

}  // namespace
}  // namespace knoll::test

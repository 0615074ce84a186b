// Volcanoes, and the distortions that move them over a sphere.
#include <gmock/gmock.h>

#include "params/fault.hpp"
#include "tests/water/worlds.hpp"

namespace knoll::test {
namespace {

TEST(Volcanoes, AVolcanoHasACraterInsideItsRim) {
  const Sampled world(R"({"type": "volcanoes", "chance": 1, "crater": 0.15, "spacing": 40000})");
  const Square cell(20000, 20000, 100, 400, 0);
  const Heights heights = cell.of(world);
  EXPECT_THAT(std::ranges::max(heights), testing::AllOf(testing::Gt(430), testing::Le(1000)));
  double x = 0;
  double z = 0;
  double volume = 0;
  for (std::size_t i = 0; i < heights.size(); ++i) {
    x += heights[i] * cell.x[i % cell.side];
    z += heights[i] * cell.z[i / cell.side];
    volume += heights[i];
  }
  EXPECT_LT(world.at(x / volume, z / volume), 0.95 * std::ranges::max(heights));
}

const std::string all_cones =
    R"({"type": "volcanoes", "chance": 1, "radius": 20000, "spacing": 150000})";

TEST(Volcanoes, VolcanoesAreAsDenseAllOverASphereAsOnAPlane) {
  const double on_a_plane = mean(Sampled(all_cones).square(0, 0, 9000, 200));
  const Sampled world(all_cones, on_sphere);
  for (const double x : {0.0, 3e6, 1.95e7}) {
    for (const double z : {0.0, -2e6, 9e6}) {
      const double step = 6000 / world.terrain().ground_scale(z);
      EXPECT_NEAR(mean(Square(x, z, step, 200, 0).of(world)) / on_a_plane, 1, 0.25)
          << x << ' ' << z;
    }
  }
}

TEST(Volcanoes, AVolcanoIsTheSameWhateverElseIsAskedAndFadesFromAfar) {
  const Sampled world(all_cones, on_sphere);
  for (const auto& [x, z, step] :
       {std::tuple{1.95e7, -3e5, 3e4}, {-1e7, -3e7, 6e5}, {-2e7, -9e6, 1.1e6}}) {
    EXPECT_EQ(broken_promise(world.terrain(), x, z, step, 0), "") << step;
    EXPECT_EQ(broken_promise(world.terrain(), x, z, step, 9e4), "") << step;
  }
  EXPECT_EQ(largest(Sampled(all_cones).square(0, 0, 9000, 50, 121000)), 0);
}

TEST(Volcanoes, ADistortionOnASphereKeepsSummitsAndCoasts) {
  const std::string push = R"(, {"type": "constant", "value": 9000, "blend": "distort"})";
  const auto highest = [](const std::string& layers) {
    return largest(Square(0, 0, 500, 500, 0).of(Sampled(layers, on_sphere)));
  };
  EXPECT_NEAR(highest(all_cones + push) / highest(all_cones), 1, 0.05);

  // Along the x axis this push is a step of 9 km to the east and the north, over a radius 9 km
  // longer.
  const std::string land = countries + drainage(R"("scale": 160000, "finest": 5000)");
  const Sampled pushed(land + push, on_sphere);
  const double moved_m = 9000 * math::earth_radius_m / (math::earth_radius_m + 9000);
  const Heights moved = Square(moved_m, -moved_m, 100, 40, 0).of(Sampled(land, on_sphere));
  EXPECT_LT(largest(difference(Square(0, 0, 100, 40, 0).of(pushed), moved)), 3);

  const Sampled partly(
      all_cones + R"(, {"type": "perlin", "blend": "distort", "frequency": 2e-5,
      "amplitude": 9000, "mask": [{"type": "perlin", "frequency": 1e-5, "min": 0, "falloff": 0.3}]})",
      on_sphere + R"("materials": [{"name": "a", "mask": [{"type": "slope", "min": 1}]}],)");
  EXPECT_EQ(broken_promise(partly.terrain(), 0, 0, 9000, 0), "");
}

TEST(Volcanoes, OnesTooWideForASphereAreRefused) {
  EXPECT_THAT([] { Sampled(R"({"type": "volcanoes", "radius": 9e5})", on_sphere); },
              testing::ThrowsMessage<params::InputError>(testing::HasSubstr("/layers/0/radius")));
}

}  // namespace
}  // namespace knoll::test

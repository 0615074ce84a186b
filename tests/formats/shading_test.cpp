#include "formats/shading.hpp"

#include "math/mercator.hpp"
#include "tests/terrain/sampling.hpp"

namespace knoll::formats {
namespace {

using Bytes = std::vector<std::uint8_t>;
using test::axis;
using test::Sampled;

Bytes picture(const Sampled& world, Picture kind, double x, double z, double step, int side,
              const Light& light = {}) {
  return shade(world.terrain(), kind, axis(x - step, step, side + 2),
               axis(z - step, step, side + 2), step, step, light);
}

/// Its sides rise three in four.
std::string cone_at(double z) {
  return R"({"type": "mountain", "profile": "cone", "radius": 4000, "height": 3000, "center": [0, )" +
         std::to_string(z) + "]}";
}

TEST(Shading, NormalsAreTrueAtAnyLatitude) {
  for (const double lat : {0.0, 70.0}) {
    const double z = math::z_of_latitude(lat);
    const Sampled world(cone_at(z), test::on_sphere);
    const Bytes east = picture(world, Picture::normal, 2000, z, 10, 1);
    const Bytes north = picture(world, Picture::normal, 0, z - 2000, 10, 1);
    EXPECT_NEAR(east[0], 127.5 * 1.6, 1);
    EXPECT_NEAR(east[1], 127.5, 1);
    EXPECT_NEAR(east[2], 127.5 * 1.8, 1);
    EXPECT_NEAR(north[1], 127.5 * 1.6, 1);
  }
}

TEST(Shading, HillshadeIsTheCosineToTheSun) {
  const Sampled world(cone_at(0));
  const auto east_face = [&](const Light& light) {
    return picture(world, Picture::hillshade, 2000, 0, 10, 1, light)[0];
  };
  EXPECT_NEAR(east_face({90, 30, 1}), 255 * (0.6 * std::sqrt(0.75) + 0.8 * 0.5), 1);
  EXPECT_EQ(east_face({270, 30, 1}), 0);
  EXPECT_NEAR(east_face({270, 30, 0}), 127.5, 1);
}

TEST(Shading, AQuarterOfAPictureEqualsThePictureOfThatQuarter) {
  const Sampled world(
      R"({"type": "perlin", "frequency": 0.0002, "amplitude": 900, "fractal": {"type": "fbm"}}, {"type": "erosion"})",
      test::on_sphere);
  for (const Picture kind : {Picture::hillshade, Picture::normal, Picture::relief}) {
    const Bytes whole = picture(world, kind, 0, -6e6, 256, 40);
    const Bytes quarter = picture(world, kind, 20 * 256, -6e6 + 20 * 256, 256, 20);
    const std::size_t row = quarter.size() / 20;
    for (std::size_t i = 0; i < quarter.size(); ++i) {
      ASSERT_EQ(quarter[i], whole[(20 + i / row) * 2 * row + row + i % row]);
    }
  }
}

TEST(Shading, ReliefShowsMaterialsOnLandAndDarkerWaterWithDepth) {
  const auto level = [](int height) {
    const Sampled world(
        R"({"type": "constant", "value": )" + std::to_string(height) + "}",
        R"("sea_level": 10, "materials": [{"name": "clay", "color": [200, 100, 50]}],)");
    return picture(world, Picture::relief, 0, 0, 10, 1);
  };
  EXPECT_EQ(level(10), (Bytes{200, 100, 50}));
  EXPECT_GT(level(-40)[2], level(-40)[0]);
  EXPECT_LT(level(-4000)[2], level(-40)[2]);
}

}  // namespace
}  // namespace knoll::formats

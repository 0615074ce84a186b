// A globe has no seam, no pinch and true sizes.
#include "math/mercator.hpp"
#include "tests/terrain/catalogue.hpp"
#include "tests/terrain/sampling.hpp"

namespace knoll::test {
namespace {

constexpr double degrees_per_m = 360 / math::circumference_m;

Heights along_parallel(const Sampled& world, double lat, double first_lon, double step, int count) {
  return world.terrain().heights(
      Places::lonlat_grid(axis(first_lon, step, count), axis(lat, 1, 1), 0));
}

TEST(Sphere, HasNoSeamAndOneHeightAtEachPole) {
  for (const Specimen& specimen : specimens()) {
    if (!specimen.fits_sphere) continue;
    const Sampled world(specimen.layers, on_sphere);
    for (const double z : {-8e6, 12345.0}) {
      EXPECT_EQ(world.at(math::circumference_m / 2, z), world.at(-math::circumference_m / 2, z))
          << specimen.name;
    }
    for (const double pole : {90.0, -90.0}) {
      const Heights heights = along_parallel(world, pole, -180, 17, 22);
      EXPECT_TRUE(same_bits(heights, Heights(22, heights[0]))) << specimen.name;
    }
  }
}

/// The same places in a list, each beside one on the far side of the globe, so that no block of
/// them lies in one cell.
Heights without_shortcuts(const Sampled& world, const Places& grid) {
  std::vector<double> east;
  std::vector<double> south;
  for (const double z : grid.south) {
    for (const double x : grid.east) {
      east.insert(east.end(), {x, x - 1.9e7});
      south.insert(south.end(), {z, -z});
    }
  }
  const Heights both = world.terrain().heights(Places::points(east, south, 0));
  Heights heights;
  for (std::size_t i = 0; i < both.size(); i += 2) heights.push_back(both[i]);
  return heights;
}

TEST(Sphere, AGridOfAnyWidthGivesTheHeightsOfAListEvenIfOnlyItsCornersShareACell) {
  const Sampled world(R"({"type": "perlin", "frequency": 1e-5, "amplitude": 900},
                         {"type": "erosion", "scale": 20000, "octaves": 2})",
                      on_sphere);
  for (int width = 1; width <= 35; ++width) {
    std::vector<double> columns = axis(3e6, 2, width);
    std::vector<double> rows = axis(4e6, 2, 21);
    if (width % 3 == 1) columns[width / 2] += 7e5;
    if (width % 3 == 2) rows[5] += 7e5;
    const Places grid = Places::grid(columns, rows, 0);
    EXPECT_TRUE(same_bits(world.terrain().heights(grid), without_shortcuts(world, grid))) << width;
  }
}

TEST(Sphere, SimplexNoiseAndPartlyMaskedBlocksHaveTheSameBitsAtEveryZoom) {
  const Sampled world(R"({"type": "simplex", "frequency": 1e-5, "amplitude": 900,
                          "fractal": {"type": "fbm", "octaves": 8, "lacunarity": 3}},
                         {"type": "erosion", "scale": 20000, "octaves": 2},
                         {"type": "perlin", "amplitude": 50,
                          "mask": [{"type": "perlin", "frequency": 1e-4, "min": 0.1, "falloff": 0.1}]})",
                      on_sphere);
  for (int zoom = 0; zoom < 16; ++zoom) {
    const std::vector<double> columns = axis(3e5 * zoom, std::ldexp(0.5, zoom), 32);
    const std::vector<double> rows = axis(4e6, std::ldexp(0.5, zoom), 40);
    const Places grid = Places::grid(columns, rows, 0);
    EXPECT_TRUE(same_bits(world.terrain().heights(grid), without_shortcuts(world, grid))) << zoom;
  }
}

TEST(Sphere, ANoiseOfNoFrequencyIsWhatAVerySlowOneNearlyIs) {
  const auto heights = [](const std::string& frequency, int seed) {
    return Sampled(R"({"type": "perlin", "amplitude": 100, "frequency": )" + frequency + "}",
                   on_sphere, std::to_string(seed))
        .scatter(4e7, 50);
  };
  for (int seed = 0; seed < 5; ++seed) {
    const Heights level = heights("0", seed);
    EXPECT_EQ(moment(level, 2), 0);
    EXPECT_LT(largest(difference(level, heights("1e-12", seed))), 0.01);
    EXPECT_NE(level.front(), heights("0", seed + 1).front());
  }
}

TEST(Sphere, FeaturesAreTheSameSizeAtEveryLatitudeAndInEveryDirection) {
  for (const Variety& variety : varieties_of(terrain::noise_types())) {
    if (!fits_sphere(variety)) continue;
    const Sampled world(variety.json(R"("frequency": 0.1)"), on_sphere);
    // The mean square change over two metres, eastward or northward.
    const auto roughness = [&](double lat, double east_m, double north_m) {
      const double east = east_m * degrees_per_m / std::cos(lat * M_PI / 180);
      const auto heights = [&](double lon_shift, double lat_shift) {
        return along_parallel(world, lat + lat_shift, -180 + lon_shift, 0.09, 4000);
      };
      return moment(difference(heights(east, north_m * degrees_per_m), heights(0, 0)), 2);
    };
    const double usual = roughness(20, 2, 0);
    for (const double lat : {-55.0, 80.0}) {
      EXPECT_NEAR(std::sqrt(roughness(lat, 2, 0) / usual), 1, 0.35) << variety.name << lat;
      EXPECT_NEAR(std::sqrt(roughness(lat, 0, 2) / usual), 1, 0.35) << variety.name << lat;
    }
  }
}

TEST(Sphere, AFootprintCoversLessGroundAwayFromTheEquator) {
  const Sampled world(R"({"type": "perlin"})", on_sphere);
  const double z = math::z_of_latitude(60);
  EXPECT_EQ(world.at(0, z, 990), world.at(0, z));
  EXPECT_EQ(world.at(0, z, 2010), 0);
  EXPECT_NEAR(world.terrain().ground_scale(z), 0.5, 1e-12);
}

TEST(Sphere, PlacementTurnsTheGlobeAboutTheAnchor) {
  const Sampled plain(R"({"type": "perlin"})", on_sphere);
  const Sampled turned(
      R"({"type": "perlin", "anchor": [3e6, -5e6], "offset": [200, 0], "rotation": 90})",
      on_sphere);
  EXPECT_NEAR(turned.at(3e6 + 200, -5e6), plain.at(3e6, -5e6), 1e-4);
  EXPECT_NEAR(turned.at(3e6 + 200, -5e6 + 300), plain.at(3e6 + 300, -5e6), 1e-3);
}

TEST(Sphere, MasksKnowLatitudeAndTheCompass) {
  const Sampled belts(
      R"({"type": "constant", "value": 1,
          "mask": [{"type": "latitude", "absolute": true, "min": 29.99, "max": 30.01}]})",
      on_sphere);
  EXPECT_EQ(along_parallel(belts, -30, 77, 1, 1)[0], 1);
  EXPECT_EQ(along_parallel(belts, 30.02, 77, 1, 1)[0], 0);
  const Sampled faces(
      R"({"type": "mountain", "center": [3e6, -9e6], "height": 1}, {"type": "constant", "value": 100,
      "mask": [{"type": "aspect", "min": 134, "max": 136}]})",
      on_sphere);
  EXPECT_GT(faces.at(3e6 + 500, -9e6 + 500), 100);
  EXPECT_LT(faces.at(3e6 + 500, -9e6 - 500), 100);
}

}  // namespace
}  // namespace knoll::test

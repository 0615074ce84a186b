// The ground that a drainage layer leaves.
#include <gmock/gmock.h>

#include "tests/terrain/bundled.hpp"
#include "tests/water/hollows.hpp"
#include "tests/water/worlds.hpp"

namespace knoll::test {
namespace {

double hollows_in(const Sampled& world, const Square& square) {
  return hollow_share(square.of(world), square.of(world, "water"), square.side);
}

double relief_of(const Heights& heights) {
  return std::ranges::max(heights) - std::ranges::min(heights);
}

TEST(Land, DrainsWhereTheGroundBelowDoesNot) {
  const Square square(0, 0, 92.7, 160);
  const std::string rough = uplands + R"({"type": "perlin", "frequency": 7e-4, "amplitude": 200},)";
  EXPECT_GT(hollows_in(Sampled(rough + R"({"type": "clamp"})"), square), 0.05);
  EXPECT_LT(hollows_in(Sampled(rough + drainage()), square), 0.01);
  EXPECT_LT(hollows_in(Sampled(island + drainage()), Square(0, 0, 60, 160)), 0.01);
  EXPECT_LT(hollows_in(globe(), Square(3e6, 2e5, 92.7, 160)), 0.01);
}

TEST(Land, KeepsItsMeanHeightAsOneZooms) {
  const Sampled plane(uplands + drainage());
  for (const Sampled* world : {&plane, &globe()}) {
    for (const double footprint : {40.0, 300.0}) {
      const Heights fine = Square(3e6, 2e5, 4 * footprint, 80, footprint).of(*world);
      const Heights coarse = Square(3e6, 2e5, 4 * footprint, 80, 16 * footprint).of(*world);
      EXPECT_NEAR(mean(coarse), mean(fine), 0.03 * relief_of(fine)) << footprint;
    }
  }
}

TEST(Land, LosesTheShareThatIsCutOrKeepsItsMean) {
  const auto mean_over_cone = [](const std::string& keys) {
    const Sampled world(
        R"({"type": "mountain", "height": 1200, "radius": 8000, "profile": "cone"},)" +
        drainage(keys));
    return mean(Square(0, 0, 160, 100, 30).of(world));
  };
  const double uncut = 1200 * M_PI / 12;  // a cone's volume over its square
  EXPECT_NEAR(mean_over_cone(R"("keep_mean": true)"), uncut, 0.07 * uncut);
  EXPECT_NEAR(mean_over_cone(R"("cut": 0.5)"), uncut / 2, 0.05 * uncut);
}

/// The steepest step along a line shrinks to nothing under a closer look, unless it is a cliff.
double worst_step(const Sampled& world, double x, double z, double length, bool runs_east) {
  double rise = 0;
  double start = -length / 2;
  for (const double step : {length / 2000, length / 1e6}) {
    const std::vector<double> along =
        axis((runs_east ? x : z) + start, step, step > length / 1e4 ? 2001 : 501);
    const std::vector<double> across = {runs_east ? z : x};
    const Heights line = world.terrain().heights(runs_east ? Places::grid(along, across, 0)
                                                           : Places::grid(across, along, 0));
    rise = 0;
    for (std::size_t i = 0; i + 1 < line.size(); ++i) {
      if (std::abs(line[i + 1] - line[i]) <= rise) continue;
      rise = std::abs(line[i + 1] - line[i]);
      start = along[i] - (runs_east ? x : z);
    }
  }
  return rise;
}

TEST(Land, HasNoStepAtPagesProvincesOrTheEdgesOfFaces) {
  const Sampled plane(uplands + drainage(R"("scale": 1024)"));
  EXPECT_LT(worst_step(plane, 65536, 300, 12000, true), 0.1);
  EXPECT_LT(worst_step(plane, 300, 0, 12000, false), 0.1);
  const double eighth = math::circumference_m / 8;
  const double corner_z = math::z_of_latitude(35.26439);
  EXPECT_LT(worst_step(globe(), eighth, corner_z, 8000, true), 0.1);
  EXPECT_LT(worst_step(globe(), eighth, corner_z, 8000, false), 0.1);
  EXPECT_LT(worst_step(globe(), 4 * eighth, 1e6, 8000, true), 0.1);
}

/// A slope halves when a step of the grid is halved, but a cliff with no width does not. This
/// narrows in on the sharpest changes of slope along x, and gives the most height that is left.
double highest_step_m(const Sampled& world, const Square& square) {
  const Heights heights = square.of(world);
  std::vector<std::pair<float, int>> kinks;
  for (int i = 1; i + 2 < std::ssize(heights); ++i) {
    if ((i + 2) % square.side < 3) continue;
    kinks.emplace_back(
        std::abs(3 * (heights[i + 1] - heights[i]) - (heights[i + 2] - heights[i - 1])), i);
  }
  std::ranges::sort(kinks, std::greater{});
  double highest_m = 0;
  for (const auto& [kink, i] : std::span(kinks).first(150)) {
    const double z = square.z[i / square.side];
    std::array x = {square.x[i % square.side], square.x[i % square.side + 1]};
    std::array ends = {heights[i], heights[i + 1]};
    while (x[1] - x[0] > 1e-3) {
      const double middle = (x[0] + x[1]) / 2;
      const float height = world.at(middle, z);
      const int side = std::abs(height - ends[0]) > std::abs(height - ends[1]) ? 1 : 0;
      x[side] = middle;
      ends[side] = height;
    }
    highest_m = std::max<double>(highest_m, std::abs(ends[1] - ends[0]));
  }
  return highest_m;
}

TEST(Land, HasNoStepWhereAHillsideOrABankEnds) {
  EXPECT_LT(highest_step_m(bundled("isle", 13), Square(-1500, -2500, 4, 300, 0)), 0.1);
  EXPECT_LT(highest_step_m(bundled("wilds", 12), Square(-400, 600, 2, 300, 0)), 0.1);
  EXPECT_LT(highest_step_m(bundled("wilds", 13), Square(140, 150, 1, 300, 0)), 0.1);
}

TEST(Land, IsOnePlaceAtAPoleAndAt180Degrees) {
  const std::vector<double> lon = {0, 90, -135, 180, -180};
  const std::vector<double> lat = {90, 90, 90, 12, 12};
  const Heights heights = globe().terrain().heights(Places::lonlat_points(lon, lat, 0));
  EXPECT_EQ(heights[0], heights[1]);
  EXPECT_EQ(heights[0], heights[2]);
  EXPECT_EQ(heights[3], heights[4]);
}

TEST(Land, HasNoCreaseAlongAStreamThatIsFarNarrowerThanTheFootprint) {
  const Square square(0, 0, 92.7, 128);
  const Sampled world(uplands + drainage());
  const Heights heights = square.of(world);
  const Heights flows = square.of(world, "flow");
  const Heights depths = square.of(world, "depth");
  // The same valleys, with streams too faint to be drawn.
  const Heights uncut = square.of(Sampled(uplands + drainage(R"("width": 0.1)")));
  std::vector<float> cuts_m;
  for (std::size_t i = 0; i < heights.size(); ++i) {
    if (flows[i] == 0 || flows[i] > 1) continue;
    EXPECT_GT(depths[i], 0);
    cuts_m.push_back(uncut[i] - heights[i]);
  }
  ASSERT_GT(cuts_m.size(), 200U);
  std::ranges::sort(cuts_m);
  EXPECT_LT(cuts_m[cuts_m.size() / 2], 2);
}

TEST(Land, FavoursNeitherAxis) {
  const Square square(0, 0, 200, 256);
  const Heights heights = square.of(Sampled(uplands + drainage()));
  double east = 0;
  double south = 0;
  for (std::size_t i = 0; i + 256 < heights.size(); ++i) {
    if (i % 256 == 255) continue;
    east += std::abs(heights[i + 1] - heights[i]);
    south += std::abs(heights[i + 256] - heights[i]);
  }
  EXPECT_NEAR(east / south, 1, 0.06);
}

TEST(Land, IsSensibleOverAwkwardGround) {
  const Square square(0, 0, 50, 96);
  const std::string floor =
      R"({"type": "constant", "value": -200}, {"type": "perlin", "amplitude": 50},)";
  EXPECT_TRUE(same_bits(square.of(Sampled(floor + drainage())),
                        square.of(Sampled(floor + R"({"type": "clamp"})"))));

  const Heights plain = square.of(Sampled(R"({"type": "constant", "value": 100},)" + drainage()));
  EXPECT_GT(std::ranges::min(plain), 95);
  EXPECT_LT(std::ranges::max(plain), 110);

  const Sampled cliffs(island + R"({"type": "quantize", "step": 200},)" + drainage());
  EXPECT_LT(std::ranges::max(square.of(cliffs)), 1100);
  EXPECT_LT(hollows_in(cliffs, square), 0.03);
}

TEST(Land, KeepsItsCoast) {
  const Square square(0, 0, 100, 128);
  const Heights before = square.of(Sampled(island + R"({"type": "clamp"})"), "water");
  const Heights after = square.of(Sampled(island + drainage()), "water");
  int moved = 0;
  for (std::size_t i = 0; i < before.size(); ++i)
    moved += (before[i] == 1) != (after[i] == 1) ? 1 : 0;
  EXPECT_LT(moved, 128 * 128 / 100);
}

TEST(Land, IsSteeperWhereItsRockIsHard) {
  const Sampled world(uplands + drainage(R"("variety": 0, "scale": 4096,
      "rock_mask": [{"type": "latitude", "min": 0}])"));
  EXPECT_GT(mean(Square(0, -40000, 100, 96).of(world, "slope")),
            1.5 * mean(Square(0, 40000, 100, 96).of(world, "slope")));
}

TEST(Land, HasTheSlopeThatItsHeightsShow) {
  const Sampled world(island + drainage());
  const std::vector<double> x = scattered(8000, 300, 1);
  const std::vector<double> z = scattered(8000, 300, 2);
  const Heights slopes = field_at(world, "slope", Places::points(x, z, 0));
  const Heights east =
      difference(world.scatter(8000, 300, 0, 0.5, 0), world.scatter(8000, 300, 0, -0.5, 0));
  const Heights south =
      difference(world.scatter(8000, 300, 0, 0, 0.5), world.scatter(8000, 300, 0, 0, -0.5));
  int wrong = 0;
  for (int i = 0; i < 300; ++i) {
    wrong +=
        std::abs(slopes[i] - std::atan(std::hypot(east[i], south[i])) * 180 / M_PI) > 1 ? 1 : 0;
  }
  EXPECT_LE(wrong, 12);
}

TEST(Land, IsLeftAloneAndDryWhereTheLayerIsMaskedOut) {
  const Sampled world(island + drainage(R"("mask": [{"type": "latitude", "min": 0}])"));
  const Square south(0, 2500, 40, 100);
  EXPECT_TRUE(same_bits(south.of(world), south.of(Sampled(island + R"({"type": "clamp"})"))));
  EXPECT_EQ(largest(south.of(world, "flow")), 0);
  EXPECT_GT(largest(Square(0, -2500, 40, 100).of(world, "flow")), 0);
}

}  // namespace
}  // namespace knoll::test

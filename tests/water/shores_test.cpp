// Water lies against ground that holds it, and never stands as a wall.
#include <gtest/gtest.h>

#include "tests/terrain/bundled.hpp"
#include "tests/water/worlds.hpp"

namespace knoll::test {
namespace {

/// Pairs of points a few millimetres apart, on either side of the shores of rivers and lakes.
struct Shores {
  Shores(const Sampled& world, const Square& square) {
    const Heights kinds = square.of(world, "water");
    for (int i = 0; i + square.side < std::ssize(kinds); ++i) {
      for (const int j : {i + 1, i + square.side}) {
        if (j % square.side == 0 || is_inland(kinds[i]) == is_inland(kinds[j])) continue;
        wet.add(square, is_inland(kinds[i]) ? i : j);
        dry.add(square, is_inland(kinds[i]) ? j : i);
      }
    }
    for (int round = 0; round < 12; ++round) halve(world);
  }

  /// The most that the water stands above what is beside it.
  float highest_wall_m(const Sampled& world) const {
    return std::ranges::max(difference(wet.of(world, "surface"), dry.of(world, "surface")));
  }

  struct Side {
    void add(const Square& square, int index) {
      x.push_back(square.x[index % square.side]);
      z.push_back(square.z[index / square.side]);
    }
    Heights of(const Sampled& world, const char* field) const {
      return field_at(world, field, Places::points(x, z, 0));
    }

    std::vector<double> x;
    std::vector<double> z;
  };

  static bool is_inland(float kind) { return kind >= 2; }

  void halve(const Sampled& world) {
    Side middle = wet;
    for (std::size_t i = 0; i < middle.x.size(); ++i) {
      middle.x[i] = (wet.x[i] + dry.x[i]) / 2;
      middle.z[i] = (wet.z[i] + dry.z[i]) / 2;
    }
    const Heights kinds = middle.of(world, "water");
    for (std::size_t i = 0; i < kinds.size(); ++i) {
      Side& side = is_inland(kinds[i]) ? wet : dry;
      side.x[i] = middle.x[i];
      side.z[i] = middle.z[i];
    }
  }

  Side wet;
  Side dry;
};

void expect_no_wall(const Sampled& world, const Square& square) {
  const Shores shores(world, square);
  ASSERT_GT(shores.wet.x.size(), 100U);
  EXPECT_LT(shores.highest_wall_m(world), 0.3);
}

TEST(Shores, ALakeBesideTheSeaIsHeldIn) {
  expect_no_wall(bundled("wilds", 0), Square(-1800, -1500, 8, 128, 0));
  expect_no_wall(bundled("wilds", 2), Square(-1600, -2400, 8, 128, 0));
  expect_no_wall(bundled("wilds", 4), Square(-3760, -1000, 8, 128, 0));
}

TEST(Shores, TwoLakesSideBySideHaveARimBetweenThemAndNoStep) {
  const Sampled world = bundled("wilds", 3);
  expect_no_wall(world, Square(390, 1310, 4, 128, 0));
  // These samples are 5 cm apart, so a step would stand out from the steepest slope.
  const Heights across =
      world.terrain().heights(Places::grid(axis(360, 0.05, 1200), axis(1302, 1, 1), 0));
  EXPECT_LT(largest(difference({across.begin() + 1, across.end()}, across)), 0.5);
}

TEST(Shores, ASteepStreamFallsDownTheBankOfTheRiverThatItJoins) {
  expect_no_wall(bundled("highlands", 0), Square(548, -2321, 1, 128, 0));
  expect_no_wall(bundled("isle", 0), Square(-2047, -1161, 1, 128, 0));
}

TEST(Shores, LaterLayersLeaveTheBanksOfWideRiversWhole) {
  expect_no_wall(bundled("terra", 701), Square(2074548, -3439384, 16, 128, 0));
}

}  // namespace
}  // namespace knoll::test

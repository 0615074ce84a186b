#include "grid/grid.hpp"

#include <gtest/gtest.h>

#include <set>
#include <tuple>

#include "grid/geographic.hpp"
#include "grid/pyramid.hpp"

namespace knoll::grid {
namespace {

using Addresses = std::set<std::tuple<int, std::int64_t, std::int64_t>>;

Addresses tiles_of(const Pyramid& pyramid) {
  Addresses addresses;
  for (std::uint64_t i = 0; i < pyramid.size(); ++i) {
    const TileAddress tile = pyramid.at(i);
    EXPECT_TRUE(addresses.emplace(tile.zoom, tile.x, tile.y).second);
  }
  return addresses;
}

TEST(Grid, ATileSamplesPixelCentresWithinItsBounds) {
  constexpr double edge = 20037508.342789244;  // of EPSG:3857
  const Grid north_east = tile({1, 1, 0}, 256);
  EXPECT_EQ(north_east.bounds(), (std::array<double, 4>{0, -edge, edge, 0}));
  EXPECT_DOUBLE_EQ(north_east.x(0), edge / 512);
  EXPECT_DOUBLE_EQ(north_east.z(255), -edge / 512);
}

TEST(Grid, ChunksShareEdgesToTheBitAtASpacingWithNoExactFloat) {
  for (const std::int64_t index : {-1, 0, 77, -99999999}) {
    EXPECT_EQ(chunk(index, 0, 100, 0.1).x(100), chunk(index + 1, 0, 100, 0.1).x(0));
    EXPECT_EQ(chunk(0, index, 100, 0.1).grown(1).z(102), chunk(0, index + 1, 100, 0.1).z(1));
  }
}

TEST(Grid, ARasterSnapsToTheChunksSamples) {
  const Grid snapped = raster(-19.9, 31.3, 5, 2.5);
  EXPECT_EQ(snapped.x(0), chunk(-1, 1, 8, 2.5).x(0));
  EXPECT_EQ(snapped.z(0), chunk(-1, 1, 8, 2.5).z(5));
}

TEST(Grid, ReachEndsAtAMillionKilometres) {
  EXPECT_TRUE(chunk(3906249, -3906250, 256, 1).is_within_reach());
  EXPECT_FALSE(chunk(3906250, 0, 256, 1).is_within_reach());
  EXPECT_FALSE(chunk(0, -3906251, 256, 1).is_within_reach());
}

TEST(GeographicTile, CountsFromTheSouthWestAndStopsAtThePoles) {
  const GeographicTile tile{1, 3, 1};
  EXPECT_EQ(tile.longitude(0), 90);
  EXPECT_EQ(tile.longitude(64), 180);
  EXPECT_EQ(tile.latitude(0), 0);
  EXPECT_EQ(tile.latitude(65), 90);
}

TEST(Pyramid, CoversTheWholeMap) {
  EXPECT_EQ(tiles_of(Pyramid(0, 3, {-180, -90, 180, 90})).size(), 1U + 4 + 16 + 64);
  EXPECT_EQ(Pyramid(24, 24, {-180, -90, 180, 90}).size(), std::uint64_t{1} << 48);
}

TEST(Pyramid, ABoxOnATilesEdgesTakesOnlyThatTile) {
  EXPECT_EQ(tiles_of(Pyramid(2, 2, {0, 0, 90, 66.51326044311186})), (Addresses{{2, 2, 1}}));
}

TEST(Pyramid, ABoxMayCrossTheAntimeridian) {
  EXPECT_EQ(tiles_of(Pyramid(0, 2, {170, -20, -170, -10})),
            (Addresses{{0, 0, 0}, {1, 1, 1}, {1, 0, 1}, {2, 3, 2}, {2, 0, 2}}));
}

}  // namespace
}  // namespace knoll::grid

// The bundled worlds that have rivers and a climate.
#include <gmock/gmock.h>

#include <set>

#include "tests/terrain/bundled.hpp"
#include "tests/water/hollows.hpp"
#include "tests/water/worlds.hpp"
#include "world/view.hpp"

namespace knoll::test {
namespace {

using testing::AllOf;
using testing::Gt;
using testing::Lt;

TEST(Terra, HasContinentsAndADozenBiomes) {
  for (const int seed : {0, 1, 42}) {
    const Sampled world = bundled("terra", seed);
    const Globe globe;
    const Heights heights = world.terrain().heights(globe.places(1e5));
    const auto land = std::ranges::count_if(heights, [](float height) { return height > 0; });
    EXPECT_THAT(static_cast<double>(land) / static_cast<double>(heights.size()),
                AllOf(Gt(0.25), Lt(0.4)));
    const Heights materials = field_at(world, "material", globe.places(1e5));
    EXPECT_GE(std::set(materials.begin(), materials.end()).size(), 10U) << seed;
  }
}

TEST(Terra, OpensOnMountainsThatDrainAndARiverAsHighlandsDoes) {
  for (const char* id : {"terra", "highlands"}) {
    const Sampled world = bundled(id, 0);
    const world::View view = world::suggest_view(world.world());
    const double pixel = std::ldexp(math::circumference_m / 256, -static_cast<int>(view.zoom));
    const Square square(math::x_of_longitude(view.lon), math::z_of_latitude(view.lat), 2 * pixel,
                        200);
    const Heights heights = square.of(world);
    EXPECT_GT(std::ranges::max(heights) - std::ranges::min(heights), 1000) << id;
    EXPECT_GT(std::ranges::max(square.of(world, "flow")), 0.3) << id;
    EXPECT_LT(hollow_share(heights, square.of(world, "water"), square.side), 0.02) << id;
  }
}

TEST(Terra, HasNoSummitCutFlatByItsRange) {
  const Sampled world = bundled("terra", 0);
  const Globe globe;
  const Heights heights = world.terrain().heights(globe.places(2e4));
  const std::size_t top = std::ranges::max_element(heights) - heights.begin();
  const Square square(math::x_of_longitude(globe.lons[top % globe.lons.size()]),
                      math::z_of_latitude(globe.lats[top / globe.lons.size()]), 2000, 200);
  EXPECT_THAT(std::ranges::max(square.of(world)), AllOf(Gt(6000), Lt(8900)));
}

TEST(Terra, HasSeaCliffsOnAnOpenCoastAndNoMoatsInAnEstuaryOrBehindADelta) {
  // Waves leave a platform 1.5 m under the sea wherever they cut a cliff.
  const auto platform = [](int seed, double x, double z) {
    return std::ranges::count_if(Square(x, z, 20, 128).of(bundled("terra", seed)),
                                 [](float height) { return std::abs(height + 1.5F) < 1e-3F; });
  };
  EXPECT_GT(platform(602, -2966000, -4273500), 100);
  EXPECT_LT(platform(541, -6112300, -3044900), 10);
  EXPECT_LT(platform(704, -5836500, 5373300), 10);
}

TEST(Highlands, IsDryAtTheOriginAndKeepsItsObjectsOutOfTheWater) {
  for (const int seed : {1, 2}) EXPECT_GT(bundled("highlands", seed).at(0, 0, 100), 100);
  const Sampled world = bundled("highlands", 0);
  const terrain::Downstream way = downstream(world, 0, 0);
  const auto river = std::ranges::find_if(way.flows, [](float flow) { return flow > 2; });
  ASSERT_NE(river, way.flows.end());
  const terrain::RiverPoint& bank = way.points[river - way.flows.begin()];
  const features::Cells chunk{
      {std::llround(bank[0] / 1000 - 0.5), std::llround(bank[2] / 1000 - 0.5)},
      {1, 1},
      {1000, 1000}};
  std::vector<double> x;
  std::vector<double> z;
  std::set<std::string> kinds;
  for (const features::Object& object : world.world().objects().within(chunk, 0)) {
    x.push_back(object.position[0]);
    z.push_back(object.position[2]);
    kinds.emplace(object.kind);
  }
  EXPECT_THAT(kinds, testing::ElementsAre("rock", "tree"));
  EXPECT_EQ(largest(field_at(world, "depth", Places::points(x, z, 0))), 0);
}

}  // namespace
}  // namespace knoll::test

// The same rivers come out however they are asked for, within bounds of memory and work.
#include "terrain/water/network.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <fstream>
#include <thread>

#include "tests/water/worlds.hpp"

namespace knoll::test {
namespace {

using namespace terrain;
using testing::HasSubstr;

/// The reaches that start in the middle of a window, from pages or from that window alone.
std::vector<double> reaches_by(double halo, bool from_pages, int dims, const Vec& centre) {
  const Sampled ground(
      dims == 3 ? continents + R"({"type": "clamp"})" : uplands + R"({"type": "clamp"})",
      dims == 3 ? on_sphere : "");
  const params::Value no_masks;
  const Network network(
      {dims, dims == 3 ? 160e3 : 2048, 4, 0.3F, 1e5, 1, fmt::format("{} {}", dims, halo), halo}, {},
      {800, MaskList(no_masks, {}), MaskList(no_masks, {}), MaskList(no_masks, {}), nullptr});
  RegionCache regions(1 << 30);
  const Call call{{}, &regions};
  const Visit visit(call, {});
  const Bedrock bedrock = network.bedrock({ground.terrain().stack(), 2, visit});
  const Window window = network.lattice(4).around(centre, 20 * network.lattice(4).cell_m());
  const Extent one_point{.count = 1};
  const Selection selection =
      from_pages ? network.select(bedrock, 4, window)
                 : network.select(bedrock, 4, window, network.batches(one_point, 4));
  std::vector<double> numbers;
  for (const Reach* reach : selection.valleys) {
    if (!window.holds(reach->from)) continue;
    numbers.insert(numbers.end(), {reach->from.x, reach->to.y, reach->head.level, reach->foot.floor,
                                   reach->head.flow, reach->head.slope, reach->head.lean,
                                   reach->foot.heading, reach->room[0]});
  }
  return numbers;
}

TEST(Network, ItsHaloIsEnoughAndASixthOfItWouldNotBe) {
  const double corner = math::earth_radius_m / std::sqrt(3.0);
  for (const auto& [dims, centre] :
       {std::pair{2, Vec{0, 0, 0}}, {2, {131072, -4096, 0}}, {3, {corner, -corner, corner}}}) {
    const std::vector<double> generous = reaches_by(2 * halo_cells, false, dims, centre);
    EXPECT_GT(generous.size(), 9000U);
    EXPECT_TRUE(reaches_by(halo_cells, false, dims, centre) == generous);
    EXPECT_TRUE(reaches_by(halo_cells, true, dims, centre) == generous);
    EXPECT_FALSE(reaches_by(halo_cells / 6, true, dims, centre) == generous);
  }
}

const std::string wet_paint = R"("materials": [
    {"name": "steep", "mask": [{"type": "slope", "min": 20, "falloff": 15}]},
    {"name": "bank", "mask": [{"type": "field", "name": "above_water", "max": 1, "falloff": 90}]},
    {"name": "bed", "mask": [{"type": "field", "name": "depth", "min": 3, "falloff": 3}]}],)";

TEST(Network, BitsDependOnNeitherInstructionSetNorLayoutNorBatch) {
  const Sampled plane(island + drainage(R"("width": 10, "lakes": 1)"), wet_paint);
  for (const double footprint : {0.0, 21.0, 90.0, 160.0}) {
    EXPECT_EQ(broken_promise(plane.terrain(), -3000, -2000, footprint == 0 ? 31 : 170, footprint),
              "")
        << footprint;
  }
  const Sampled sphere(continents + drainage(R"("scale": 160000, "finest": 160)"),
                       on_sphere + wet_paint);
  const auto [x, level, z] = downstream(globe(), 3e6, 2e5).points.back();
  EXPECT_EQ(broken_promise(sphere.terrain(), x - 3000, z - 1500, 170, 0), "");
  EXPECT_EQ(broken_promise(sphere.terrain(), 0, -1e7, 4e5, 6e4), "");
}

TEST(Network, BitsDependOnNeitherTheCacheNorTheThreads) {
  const Sampled world(island + drainage());
  const Square square(0, 0, 50, 128, 0);
  RegionCache none(0);
  const Heights expected = square.of(world, "surface", {{}, &none});
  EXPECT_EQ(none.usage().bytes, 0U);

  RegionCache alone(1 << 30);
  square.of(world, "surface", {{}, &alone});
  for (const std::size_t budget : {1U << 20, 1U << 30}) {
    RegionCache shared(budget);
    std::vector<Heights> results(3);
    {
      std::vector<std::jthread> threads;
      threads.reserve(results.size());
      for (Heights& result : results) {
        threads.emplace_back([&, out = &result] {
          *out = square.of(world, "surface", {{}, &shared});
        });
      }
    }
    for (const Heights& result : results) EXPECT_TRUE(same_bits(result, expected));
    EXPECT_LE(shared.usage().bytes, std::min<std::size_t>(budget, alone.usage().bytes));
  }
}

TEST(Network, BitsDoNotDependOnWhatWasMadeBefore) {
  const double corner_z = math::z_of_latitude(35.26439);
  const Sampled plane(uplands + drainage(R"("width": 20)"));
  for (const auto& [world, x, z] :
       {std::tuple{&plane, 0.0, 0.0}, {&globe(), math::circumference_m / 8, corner_z}}) {
    RegionCache patched(1 << 30);
    const std::vector<double> east = scattered(30000, 8, 1);
    const std::vector<double> south = scattered(30000, 8, 2);
    for (std::size_t k = 0; k < east.size(); ++k) {
      Square(x + east[k], z + south[k], 60, 1 + 5 * static_cast<int>(k), 0)
          .of(*world, "surface", {{}, &patched});
    }
    RegionCache fresh(1 << 30);
    const Square all(x, z, 150, 128, 0);
    EXPECT_TRUE(same_bits(all.of(*world, "surface", {{}, &patched}),
                          all.of(*world, "surface", {{}, &fresh})));
  }
}

TEST(Network, ANewPlaceMakesOnlyASmallWindowAtEachLevel) {
  RegionCache regions(1 << 30);
  Square(0, 0, 5e4, 4).of(globe(), "height", {{}, &regions});
  const std::size_t before = regions.usage().bytes;
  const Square square(3e6, 2e5, 10, 32);
  square.of(globe(), "height", {{}, &regions});
  const std::size_t added = regions.usage().bytes - before;
  // Ten levels need a circle of 20 cells' radius each, and a cell has fewer than two reaches.
  EXPECT_GT(added, 10 * 100 * sizeof(Reach));
  EXPECT_LT(added, 10 * 1260 * 2 * sizeof(Reach));
  square.of(globe(), "height", {{}, &regions});
  EXPECT_EQ(regions.usage().bytes - before, added);
}

TEST(Network, AGridFromTheEquatorToAPoleIsNotTakenToBeSmall) {
  const std::vector<double> axis = {0, 1e8, 2e8};
  const Places grid = Places::grid(axis, axis, 0);
  ASSERT_GT(terrain::Extent::of(grid, terrain::Surface::sphere).width_m, 2e7);
  EXPECT_EQ(globe().terrain().heights(grid)[1], globe().at(1e8, 0));
}

TEST(Network, ScatteredPointsAgreeWithTilesAndLeaveFewPages) {
  const std::vector<double> x = scattered(2e7, 60, 1);
  const std::vector<double> z = scattered(2e7, 60, 2);
  RegionCache regions(1 << 30);
  const Heights together = globe().terrain().heights(Places::points(x, z, 0), {{}, &regions});
  EXPECT_LT(regions.usage().entries, 3 * x.size());
  for (const int i : {0, 59}) EXPECT_EQ(globe().at(x[i], z[i]), together[i]);
}

TEST(Network, IsKeptWhenALayerAboveItOrAMaterialChanges) {
  RegionCache regions(1 << 30);
  const Square square(0, 0, 50, 32);
  square.of(Sampled(island + drainage()), "height", {{}, &regions});
  const std::size_t entries = regions.usage().entries;
  square.of(Sampled(island + drainage() + R"(, {"type": "terrace"})", wet_paint), "material",
            {{}, &regions});
  EXPECT_EQ(regions.usage().entries, entries);
  square.of(Sampled(island + drainage(R"("rain": 900)")), "height", {{}, &regions});
  EXPECT_EQ(regions.usage().entries, 2 * entries);
}

TEST(Network, AStoppedCallKeepsNothing) {
  RegionCache regions(1 << 30);
  std::stop_source source;
  source.request_stop();
  EXPECT_THROW(Square(0, 0, 50, 32).of(globe(), "height", {source.get_token(), &regions}),
               cache::Stopped);
  EXPECT_EQ(regions.usage().bytes, 0U);
}

TEST(Network, RefusesSettingsThatNeedTooManyNodesOrCannotWork) {
  const auto refusal = [](const std::string& layers, const std::string& keys) -> std::string {
    try {
      const Sampled world(layers, keys);
    } catch (const params::InputError& error) {
      return error.what();
    }
    return "accepted";
  };
  EXPECT_THAT(refusal(drainage(R"("scale": 1000)"), on_sphere),
              HasSubstr("/layers/0/scale: would need 5.11e+08 nodes"));
  EXPECT_THAT(refusal(drainage(R"("finest": 1)"), on_sphere), HasSubstr("over the limit of 14"));
  EXPECT_THAT(refusal(drainage(R"("scale": 100, "finest": 200)"), ""),
              HasSubstr("must not be above scale"));
  EXPECT_THAT(refusal(drainage(R"("opacity": 0.9)"), ""), HasSubstr("lower relief"));
  EXPECT_THAT(refusal(drainage(R"("cut": 0.5, "keep_mean": true)"), ""),
              HasSubstr("/layers/0/cut: has no effect with keep_mean"));
  EXPECT_THAT(refusal(drainage(R"("level": 200)"), ""), HasSubstr("raise finest"));
  EXPECT_THAT(refusal(R"({"type": "group", "layers": [)" + drainage() + "]}", ""),
              HasSubstr("drainage"));
  const std::string two = drainage() + "," + drainage() + ",";
  EXPECT_THAT(refusal(two + drainage(), ""), HasSubstr("/layers/2: is the third drainage layer"));
  EXPECT_EQ(refusal(drainage(R"("mute": true)") + "," + two + R"({"type": "perlin"})", ""),
            "accepted");
}

/// These only guard against change; the other tests say that the land is right.
TEST(Network, KeepsItsGoldenHashes) {
  const Sampled isle(island + drainage());
  const Sampled dry(uplands + drainage());
  std::string found;
  for (const auto& [name, world] :
       {std::pair{"island", &isle}, {"uplands", &dry}, {"globe", &globe()}}) {
    std::uint64_t hash = 0;
    for (const char* field : {"height", "depth", "flow", "above_water"}) {
      for (const double footprint : {0.0, 45.0, 150.0}) {
        const Heights values = Square(0, 0, 110, 64, footprint).of(*world, field);
        hash = math::mix(hash, std::string_view(reinterpret_cast<const char*>(values.data()),
                                                values.size() * sizeof(float)));
      }
    }
    found += fmt::format("{} {:016x}\n", name, hash);
  }
  std::string pinned;
  std::getline(std::ifstream(KNOLL_SOURCE_DIR "/tests/water/golden.txt"), pinned, '\0');
  EXPECT_EQ(found, pinned);
}

}  // namespace
}  // namespace knoll::test

// Rivers as clients meet them: through the routes, and through the public library.
#include "tests/features/routes.hpp"

#include <fmt/format.h>

#include "knoll/knoll.hpp"
#include "server/config/config.hpp"
#include "tests/water/worlds.hpp"
#include "world/view.hpp"

namespace knoll::test {
namespace {

const std::string island_file = R"({"layers": [)" + island + drainage(R"("width": 10)") + "]}";

const std::string& isle() {
  static const std::string path = world_of(island_file);
  return path;
}

Heights floats_of(const std::string& target) {
  const std::string bytes = client().get(target).body;
  Heights values(bytes.size() / sizeof(float));
  std::memcpy(values.data(), bytes.data(), bytes.size());
  return values;
}

/// A point well down one of the island's rivers.
Json on_a_river() {
  const Json way = get(isle() + "/downstream?x=300&z=200");
  return way["points"][way["points"].size() * 3 / 4];
}

TEST(RiverRoutes, GiveWhatTheLibraryDoes) {
  const World library = World::from_json(island_file);
  const Json way = get(isle() + "/downstream?x=300&z=200");
  EXPECT_EQ(way["end"], "sea");
  EXPECT_EQ(way["points"], Json(library.downstream(300, 200).points));
  EXPECT_EQ(way["flow"], Json(library.downstream(300, 200).flows));

  const Json rivers = get(isle() + "/rivers/0/-1.json?size=100&spacing=40&min_flow=0.02")["rivers"];
  const std::vector<River> expected = library.rivers({0, -4000, 4000, 0}, 0, 0.02);
  ASSERT_EQ(rivers.size(), expected.size());
  ASSERT_GT(rivers.size(), 10U);
  for (std::size_t k = 0; k < expected.size(); ++k) {
    EXPECT_EQ(rivers[k]["id"], fmt::format("{:016x}", expected[k].id));
    EXPECT_EQ(rivers[k]["points"], Json(expected[k].points));
    EXPECT_GE(rivers[k]["flow"], 0.0199);
    EXPECT_NEAR(rivers[k]["width"], 72 * std::sqrt(expected[k].flow), 0.01);
  }
  EXPECT_EQ(floats_of(isle() + "/chunks/0/0.f32?size=64&spacing=50&field=depth"),
            library.field_chunk("depth", 0, 0, 64, 50));
  EXPECT_THROW(World::bundled("hills").downstream(0, 0), Error);
  EXPECT_THROW(library.field_chunk("rain", 0, 0), Error);
  EXPECT_THROW(library.rivers({0, 0, 1, 1}, 0, INFINITY), Error);
}

TEST(RiverRoutes, APointOnTheWayDownIsInARiver) {
  const Json point = on_a_river();
  const Json fields = get(fmt::format("{}/height?x={}&z={}&fields=surface,water,flow,above_water",
                                      isle(), point[0].dump(), point[2].dump()))["fields"];
  EXPECT_NEAR(fields["surface"], point[1], 0.05);
  EXPECT_EQ(fields["water"], 3);
  EXPECT_GT(fields["flow"], 0.01);
  EXPECT_EQ(fields["above_water"], 0);
}

TEST(RiverRoutes, AMeshIgnoresFlatSeaAndShowsTheSurfaceAsAField) {
  const std::string mesh = isle() + "/chunks/0/0.glb?size=16&spacing=400";
  const std::string ground = client().get(mesh).body;
  EXPECT_TRUE(client().get(mesh + "&flat_sea").body == ground);
  EXPECT_FALSE(client().get(mesh + "&field=surface").body == ground);
}

TEST(RiverRoutes, FlatSeaLevelsRiversAndLakesToo) {
  const std::string chunk = isle() + "/chunks/0/0.f32?size=128&spacing=50";
  EXPECT_EQ(floats_of(chunk + "&flat_sea"), floats_of(chunk + "&field=surface"));
  EXPECT_GT(std::ranges::count(floats_of(chunk + "&field=water"), 3), 10);
}

TEST(RiverRoutes, CesiumsWaterMaskHoldsTheRiver) {
  const Json point = on_a_river();
  constexpr int level = 15;
  const double column = (math::longitude_of_x(point[0]) + 180) / 180 * (1 << level);
  const double row = (math::latitude_of_z(point[2]) + 90) / 180 * (1 << level);
  const std::string tile = client()
                               .get(fmt::format("{}/cesium/{}/{}/{}.terrain", isle(), level,
                                                std::floor(column), std::floor(row)))
                               .body;
  // The mask comes last, and runs from the north-west.
  const std::string mask = tile.substr(tile.size() - 256 * 256);
  const auto pixel = [](double index) {
    return static_cast<int>((index - std::floor(index)) * 256);
  };
  EXPECT_EQ(mask[(255 - pixel(row)) * 256 + pixel(column)], '\xff');
  EXPECT_GT(std::ranges::count(mask, '\0'), 256 * 256 / 2);
}

TEST(RiverRoutes, RefuseToRoundTheKindsOfWater) {
  EXPECT_THAT(refusal(isle() + "/chunks/0/0.f32?size=8&field=water&precision=2"),
              HasSubstr("400 precision: would garble the field water"));
}

TEST(RiverRoutes, NameTheLayerThatAWorldLacks) {
  EXPECT_THAT(refusal("/worlds/hills/downstream?x=0&z=0"),
              HasSubstr("400 rivers come from a drainage layer"));
  EXPECT_THAT(refusal("/worlds/hills/rivers/0/0.json"),
              HasSubstr("400 rivers come from a drainage layer"));
  EXPECT_THAT(refusal(isle() + "/downstream?x=0"), HasSubstr("z: is required with x"));
  EXPECT_TRUE(get(isle())["links"].contains("rivers"));
  EXPECT_FALSE(get("/worlds/hills")["links"].contains("rivers"));
}

TEST(RiverRoutes, ScatteredPointsAreWithinTheBudgetUpToAThousand) {
  const Sampled planet(continents + drainage(), on_sphere);
  const auto cost = [&](double extent, int count) {
    const std::vector<double> x = scattered(extent, count, 1);
    const std::vector<double> z = scattered(extent, count, 2);
    return planet.terrain()
        .cost(terrain::Extent::of(Places::points(x, z, 0), terrain::Surface::sphere))
        .cold();
  };
  const double budget = server::Config().max_cost;
  EXPECT_LT(cost(4e7, 1000), budget);
  EXPECT_LT(cost(1e5, 100000), budget);
  EXPECT_GT(cost(4e7, 10000), budget);
}

TEST(RiverRoutes, FindingAViewCostsLittleMoreThanAFewTiles) {
  const Sampled planet(continents + drainage(), on_sphere);
  const double tile = planet.terrain().cost(terrain::Extent::grid(256, 256, 300, 300)).cold();
  EXPECT_LT(world::view_cost(planet.world()).cold(), 4 * tile);
}

}  // namespace
}  // namespace knoll::test

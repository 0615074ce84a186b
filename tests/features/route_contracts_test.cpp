// What every route of a world shares: fields, costs and stopping.
#include <cmath>
#include <cstring>

#include "tests/features/routes.hpp"

namespace knoll::test {
namespace {

/// Hills that stand in the sea, with sand under 20 m and rock above.
const std::string& shore() {
  static const std::string path = world_of(R"({"range": [-400, 600], "sea_level": 5,
      "layers": [{"type": "perlin", "amplitude": 300, "frequency": 0.002}],
      "materials": [{"name": "sand"},
                    {"name": "rock", "mask": [{"type": "height", "min": 20}]}]})");
  return path;
}

template <class Number>
std::vector<Number> samples(const std::string& format_and_query) {
  const std::string bytes =
      client().get(shore() + "/chunks/0/0." + format_and_query + "&size=15&spacing=100").body;
  std::vector<Number> values(256);
  EXPECT_EQ(bytes.size(), values.size() * sizeof(Number));
  std::memcpy(values.data(), bytes.data(), std::min(bytes.size(), values.size() * sizeof(Number)));
  return values;
}

TEST(Fields, ChunksAndPointsGiveWhatTheHeightsImply) {
  const auto heights = samples<float>("f32?field=height");
  const auto depths = samples<float>("f32?field=depth");
  const auto depth_codes = samples<std::uint16_t>("r16?field=depth");
  const auto water = samples<std::uint16_t>("r16?field=water");
  const auto materials = samples<float>("f32?encoding=material");
  Json points;
  for (int i = 0; i < 256; ++i) points.push_back({i % 16 * 100, i / 16 * 100});
  const Json fields =
      post(shore() + "/height?fields=surface,Weight.rock", {{"points", points}})["fields"];
  ASSERT_LT(std::ranges::min(heights), 0);
  ASSERT_GT(std::ranges::max(heights), 25);
  for (std::size_t i = 0; i < heights.size(); ++i) {
    const float surface = std::max(heights[i], 5.0F);
    ASSERT_EQ(fields["surface"][i], surface);
    ASSERT_EQ(depths[i], surface - heights[i]);
    ASSERT_NEAR(depth_codes[i] * 1000.0 / 65535, depths[i], 0.008);
    ASSERT_EQ(water[i], heights[i] < 5 ? 1 : 0);
    ASSERT_EQ(materials[i], heights[i] >= 20 ? 1 : 0);
    ASSERT_EQ(fields["weight.rock"][i], materials[i]);
  }
}

TEST(Fields, APointsSlopeIsThatOfItsNeighbours) {
  const auto height = [](int x, int z) {
    return get(shore() + "/height?x=" + std::to_string(x) + "&z=" + std::to_string(z))["height"]
        .get<double>();
  };
  const double rise =
      std::hypot(height(71, 30) - height(69, 30), height(70, 31) - height(70, 29)) / 2;
  EXPECT_NEAR(get(shore() + "/height?x=70&z=30&fields=slope")["fields"]["slope"],
              std::atan(rise) * 45 / std::atan(1), 0.02);
  EXPECT_FALSE(get(shore() + "/height?x=70&z=30").contains("fields"));
}

TEST(Fields, DescriptionsPassThemOnAndEveryLinkWorks) {
  EXPECT_THAT(get(shore() + "/tiles.json?field=slope")["tiles"][0], HasSubstr("field=slope"));
  EXPECT_THAT(client().get(shore() + "/gdal.xml?field=depth").body, HasSubstr("field=depth"));
  EXPECT_EQ(get(shore() + "/tiles/9/3/3.json?field=slope")["range"], Json({0, 90}));
  for (const char* query : {"field=slope", "encoding=relief"}) {
    const Json links = get(shore() + "/chunks/0/0.json?size=2&" + query)["links"];
    EXPECT_THAT(links["png"], HasSubstr(query));
    for (const Json& link : links) EXPECT_EQ(refusal(link), "accepted");
  }
}

TEST(Fields, WhatCannotBeGivenIsRefusedWithItsCause) {
  for (const char* path : {"/tiles/0/0/0.png?field=", "/tiles.json?field=", "/gdal.xml?field=",
                           "/height?x=0&z=0&fields=depth,"}) {
    EXPECT_THAT(refusal(shore() + path + "flow"),
                testing::AllOf(HasSubstr("400 field"), HasSubstr("drainage")));
  }
  EXPECT_THAT(refusal(shore() + "/chunks/0/0.f32?field=weight.snow"), HasSubstr("\"rock\""));
  EXPECT_THAT(refusal(shore() + "/chunks/0/0.tif?encoding=relief"), HasSubstr("ask for .png"));
  EXPECT_THAT(refusal(shore() + "/chunks/0/0.png?encoding=relief&field=depth"),
              HasSubstr("400 field"));
  EXPECT_THAT(refusal(shore() + "/chunks/0/0.glb?field=depth"), HasSubstr("400 field"));
  EXPECT_THAT(refusal(shore() + "/chunks/0/0.f32?field=depth&flat_sea"), HasSubstr("400 flat_sea"));
}

TEST(Calls, EveryRouteThatSamplesStops) {
  std::stop_source source;
  source.request_stop();
  for (const char* target :
       {"/worlds/hills", "/tiles.json", "/tiles/0/0/0.png", "/tiles/0/0/0.json",
        "/tiles/0/0/0.png?encoding=relief", "/chunks/0/0.r16?field=slope", "/chunks/0/0.glb",
        "/height?x=0&z=0", "/cesium/0/0/0.terrain", "/bricks/0/0.json",
        "/worlds/bricks/objects/0/0.json", "/worlds/caves/voxels/0/0.bin",
        "/worlds/caves/voxels/0/0.glb", "/worlds/caves/worms/0/0.json"}) {
    EXPECT_THROW(client().get(target, {source.get_token()}), cache::Stopped) << target;
  }
}

TEST(Costs, FollowTheFootprintTheShortcutForGridsAndGradients) {
  const auto cost = [](const std::string& keys, const std::string& query) {
    const std::string world =
        world_of(R"({"layers": [{"type": "perlin", "fractal": {"type": "fbm", "octaves": 20})" +
                 keys + "}]}");
    return client().get(world + "/chunks/0/0.f32?size=15&" + query).cost.cold() / 256;
  };
  const std::string turned = R"(, "rotation": 10)";
  EXPECT_NEAR(cost(turned, "footprint=0"), 20, 3);
  EXPECT_NEAR(cost(turned, "footprint=100"), 4, 3) << "wavelengths of 1000, 500, 250 and 125 m";
  EXPECT_LT(cost("", "footprint=0"), cost(turned, "footprint=0") / 2);
  EXPECT_GT(cost("", "field=slope"), cost(turned, "footprint=0"));
}

TEST(Costs, CountEachFloodsSurveyOnceAndEachLevelsSecondReading) {
  const auto cost = [](const std::string& layer, int count) {
    std::string layers = R"({"type": "roblox", "fractal": {"type": "fbm"}})";
    for (int i = 0; i < count; ++i) layers += ',' + layer;
    return client()
        .get(world_of(R"({"layers": [)" + layers + "]}") + "/chunks/0/0.f32?size=1")
        .cost;
  };
  const std::string flood = R"({"type": "flood"})";
  EXPECT_NEAR(cost(flood, 4).setup / cost(flood, 1).setup, 4, 0.1);
  EXPECT_NEAR(cost(flood, 4).sampling / cost(flood, 0).sampling, 1, 0.1);
  // Each reads the ground at 200 m, where three of its six octaves are left.
  const std::string level = R"({"type": "clamp", "min": 0, "level": 200})";
  EXPECT_NEAR(cost(level, 4).sampling / cost(level, 0).sampling, 1 + 4 * 0.5, 0.2);
}

TEST(Costs, ObjectsAreChargedOnlyWhereTheirAreasMeetTheChunk) {
  const std::string dense = world_of(
      R"({"layers": [], "objects": [{"kind": "flower", "spacing": 0.5, "area": [0, 0, 10, 10]}]})");
  EXPECT_EQ(client().get(dense + "/objects/9/9.json").cost.cold(), 0);
  const Json flowers = get(dense + "/objects/0/0.json?size=1024&spacing=100")["objects"];
  EXPECT_GT(flowers.size(), 50);
  EXPECT_EQ(flowers, get(dense + "/objects/0/0.json?size=11")["objects"]);
}

}  // namespace
}  // namespace knoll::test

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <numeric>
#include <set>

#include "tests/formats/sample_worlds.hpp"
#include "tests/support/server.hpp"

namespace knoll::test {
namespace {

using Json = nlohmann::json;
using testing::HasSubstr;

class FormatRoutes : public testing::Test {
 protected:
  std::string body(const std::string& target) const {
    const Reply reply = server.get(target.starts_with("http") ? target : "/worlds/hills" + target);
    EXPECT_EQ(reply.status, 200) << target << ' ' << reply.body;
    return reply.body;
  }

  Json json(const std::string& target) const { return Json::parse(body(target)); }

  const Server server;
};

TEST_F(FormatRoutes, JsonDescribesTheSamplesThatItsLinksServe) {
  const Json chunk = json("/chunks/-1/2.json?size=4&spacing=10&heights=true&flip=true&seed=a%20b");
  EXPECT_EQ(chunk["bounds"], (Json{-40, 80, 0, 120}));
  EXPECT_EQ(chunk["columns"], 5);
  EXPECT_EQ(chunk["seed"], "a b");
  const std::string f32 = body(chunk["links"]["f32"]);
  std::vector<double> heights;
  for (int i = 0; i < 25; ++i) {
    heights.push_back(number_at<float>(f32, 4 * i));
    EXPECT_EQ(chunk["heights"][i / 5][i % 5], heights.back());
  }
  EXPECT_EQ(chunk["min"], std::ranges::min(heights));
  EXPECT_EQ(chunk["max"], std::ranges::max(heights));
  EXPECT_DOUBLE_EQ(chunk["mean"], std::accumulate(heights.begin(), heights.end(), 0.0) / 25);
  EXPECT_EQ(json("/height?x=-40&z=120&seed=a%20b")["height"], heights.front());
  for (const Json& link : chunk["links"]) EXPECT_FALSE(body(link).empty());
}

TEST_F(FormatRoutes, MetadataOnASphereGivesTheTrueSpacing) {
  const std::string globe = R"({"surface": "sphere", "layers": [{"type": "perlin"}]})";
  const std::string id = Json::parse(server.post("/worlds", globe).body)["id"];
  // z = -8399737.9 is 60 degrees north.
  const Json chunk =
      json(server.url() + "/worlds/" + id + "/chunks/0/-839974.json?size=1&spacing=10");
  EXPECT_NEAR(chunk["spacing"], 5, 1e-4);
  EXPECT_EQ(chunk["step"], 10);
}

TEST_F(FormatRoutes, TileJsonPassesItsParametersOn) {
  const Json tiles = json("/tiles.json?encoding=mapbox&size=512&precision=2&seed=9");
  EXPECT_EQ(tiles["encoding"], "mapbox");
  EXPECT_EQ(tiles["tileSize"], 512);
  std::string url = tiles["tiles"][0];
  url.replace(url.find("{z}/{x}/{y}"), 11, "9/100/200");
  EXPECT_THAT(server.get(url).header("cache-control"), HasSubstr("immutable"));
  EXPECT_TRUE(body(url) == body("/tiles/9/100/200@2x.png?encoding=mapbox&precision=2&seed=9"));
}

TEST_F(FormatRoutes, AnOriginMovesTheChunksByWholeSamples) {
  EXPECT_TRUE(body("/chunks/1/0.f32?size=8&spacing=3&origin=-47.1,24.9") ==
              body("/chunks/-1/1.f32?size=8&spacing=3"));
}

TEST_F(FormatRoutes, AFlatSeaRaisesOnlyWhatIsUnderWater) {
  const std::string floor = body("/tiles/10/500/500.f32");
  const std::string surface = body("/tiles/10/500/500.f32?flat_sea=true");
  EXPECT_FALSE(floor == surface);
  for (std::size_t at = 0; at < floor.size(); at += 4) {
    ASSERT_EQ(number_at<float>(surface, at), std::max(number_at<float>(floor, at), 0.0F));
  }
  EXPECT_LT(number_at<float>(body("/cesium/8/250/130.terrain"), 24), 0);
  EXPECT_EQ(number_at<float>(body("/cesium/8/250/130.terrain?flat_sea=true"), 24), 0);
}

TEST_F(FormatRoutes, DetailSurvivesAtTheFarthestChunkAndDeepestZoom) {
  for (const char* target : {"/chunks/3906249/-3906250.f32", "/tiles/24/16777215/16777215.f32"}) {
    const std::string f32 = body(target);
    std::set<float> distinct;
    for (int column = 0; column < 256; ++column) distinct.insert(number_at<float>(f32, 4 * column));
    EXPECT_GT(distinct.size(), 200U) << target;
  }
}

TEST_F(FormatRoutes, DescriptionsAdvertiseThePublicUrl) {
  const Server proxied({"--public-url", "https://example.com/a&b"});
  for (const char* target : {"/tiles.json", "/cesium/layer.json", "/chunks/0/0.json"}) {
    EXPECT_THAT(proxied.get(target).body, HasSubstr("\"https://example.com/a&b/worlds/"));
  }
  EXPECT_THAT(proxied.get("/gdal.xml").body, HasSubstr(">https://example.com/a&amp;b/worlds/"));
}

TEST_F(FormatRoutes, AnAddressOutsideItsPyramidIsNotFound) {
  for (const char* target : {"/tiles/1/2/0.png", "/tiles/1/0/2@2x.png", "/tiles/25/0/0.png",
                             "/tiles/0/0/0.glb", "/cesium/0/2/0.terrain", "/cesium/0/0/1.terrain",
                             "/cesium/23/0/0.terrain", "/chunks/3906250/0.f32"}) {
    EXPECT_EQ(server.get(target).status, 404) << target;
  }
  EXPECT_EQ(server.get("/cesium/0/1/0.terrain").status, 200);
}

}  // namespace
}  // namespace knoll::test

// Rays and sites.
#include <cmath>
#include <random>

#include "math/mercator.hpp"
#include "tests/features/routes.hpp"

namespace knoll::test {
namespace {

using Triple = std::array<double, 3>;
using testing::StartsWith;

Json ray(const Triple& from, const Triple& to) { return {{"from", from}, {"to", to}}; }
Json hits(const std::string& target, const std::vector<Json>& rays) {
  return post(target, {{"rays", rays}})["hits"];
}

double distance(const Triple& a, const Triple& b) {
  return std::hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);
}

/// The first of samples 2 cm apart that is in the ground.
std::optional<Triple> densely(const terrain::Terrain& terrain, const Triple& from,
                              const Triple& to) {
  const int steps = static_cast<int>(distance(from, to) / 0.02);
  std::array<std::vector<double>, 3> axes;
  for (int i = 0; i <= steps; ++i) {
    for (int k = 0; k < 3; ++k) axes[k].push_back(from[k] + (to[k] - from[k]) * i / steps);
  }
  const std::vector<float> ground = terrain.heights(terrain::Places::points(axes[0], axes[2], 0));
  for (int i = 0; i <= steps; ++i) {
    if (axes[1][i] <= ground[i]) return Triple{axes[0][i], axes[1][i], axes[2][i]};
  }
  return std::nullopt;
}

TEST(Rays, AgreeWithDenseSamplingAloneOrTogether) {
  for (const std::string name : {"alps", "planet", "canyon"}) {
    const server::LocalClient local({.world = name});
    const std::string path = "/worlds/" + name + "/rays";
    const Json view = get("/worlds/" + name)["view"];
    std::mt19937 random(1);
    const auto roll = [&](double span) {
      return span * (static_cast<double>(random()) / 0x1p32 - 0.5);
    };
    const auto over_ground = [&](double x, double z, double by) {
      return Triple{x, local.world()->terrain().heights({{&x, 1}, {&z, 1}})[0] + by, z};
    };
    std::vector<Json> rays;
    for (int k = 0; k < 30; ++k) {
      const Triple from = over_ground(view["x"].get<double>() + roll(4000),
                                      view["z"].get<double>() + roll(4000), 2);
      rays.push_back(
          ray(from, over_ground(from[0] + roll(600), from[2] + roll(600), 8 + roll(30))));
    }
    const Json found = hits(path, rays);
    for (std::size_t k = 0; k < rays.size(); ++k) {
      const auto expected = densely(local.world()->terrain(), rays[k]["from"], rays[k]["to"]);
      ASSERT_EQ(found[k].is_null(), !expected) << name << k;
      if (expected) EXPECT_LT(distance(found[k], *expected), 0.05) << name << k;
    }
    EXPECT_THAT(std::ranges::count(found, Json()), testing::AllOf(testing::Gt(0), testing::Lt(29)));
    EXPECT_EQ(hits(path, {rays[7]})[0], found[7]);
  }
}

TEST(Rays, NeverPassThroughTheTipOfASpike) {
  const std::string path = world_of(R"({"layers": [{"type": "mountain", "profile": "cone",
      "height": 100, "radius": 10}]})") +
                           "/rays";
  // At a height of 99.5 the spike is 10 cm wide. The rays' samples fall differently on each.
  std::vector<Json> rays;
  for (int k = 0; k < 200; ++k) {
    for (const double y : {99.5, 100.1}) rays.push_back(ray({-15 - 0.37 * k, y, 0}, {300, y, 0}));
  }
  const Json found = hits(path, rays);
  for (std::size_t k = 0; k < rays.size(); k += 2) {
    ASSERT_FALSE(found[k].is_null()) << k;
    EXPECT_NEAR(found[k][0], -0.05, 1e-3);
    EXPECT_TRUE(found[k + 1].is_null());
  }
}

TEST(Rays, MayBeUprightBuriedEmptyOrFromFarAbove) {
  const std::string path =
      world_of(R"({"range": [-5, 5], "layers": [{"type": "constant", "value": -9}]})") + "/rays";
  const std::vector<Json> rays = {ray({3, 1e9, 4}, {3, -1e9, 4}),
                                  ray({0, -50, 0}, {9, 99, 9}),
                                  ray({0, 1, 0}, {0, 1, 0}),
                                  ray({-1e9, 99, 0}, {1e9, 99, 0}),
                                  ray({0, 999995, 0}, {2e6, -1000005, 0}),
                                  ray({0, 0, 0}, {10, -5, 0})};
  const Json found = hits(path, rays);
  EXPECT_LT(distance(found[0], {3, -5, 4}), 1e-4);
  EXPECT_EQ(found[1], Json({0, -50, 0}));
  EXPECT_TRUE(found[2].is_null() && found[3].is_null());
  EXPECT_LT(distance(found[4], {1e6, -5, 0}), 1e-4);
  EXPECT_LT(distance(found[5], {10, -5, 0}), 1e-4);
  EXPECT_LT(distance(hits(path + "?field=surface", rays)[0], {3, 0, 4}), 1e-4);
  EXPECT_EQ(hits(path, {}), Json::array());
  EXPECT_THAT(refusal(path, R"({"rays": [{"from": [0, 0, 0], "to": [1, 2]}]})"),
              HasSubstr("/rays/0/to"));
  EXPECT_THAT(refusal(path, Json{{"rays", std::vector(10001, rays[2])}}.dump()),
              HasSubstr("limit of 10000"));
}

TEST(Sites, SuitTheMasksKeepApartAndComeBestFirstEachTime) {
  for (const std::string world : {"/worlds/alps", "/worlds/planet"}) {
    const Json view = get(world)["view"];
    const double x = view["x"];
    const double z = view["z"];
    Json body = Json::parse(R"({"count": 20, "spacing": 900, "samples": 96, "mask": [
        {"type": "field", "name": "slope", "max": 15}, {"type": "height", "min": 9000, "falloff": 9000}]})");
    body["bounds"] = {x - 6000, z - 3000, x + 6000, z + 3000};
    const Json sites = post(world + "/sites", body)["sites"];
    ASSERT_GT(sites.size(), 9);
    EXPECT_EQ(post(world + "/sites", body)["sites"], sites);
    const double scale = world == "/worlds/planet" ? math::sincos_latitude(z).cos : 1;
    for (std::size_t k = 0; k < sites.size(); ++k) {
      const Triple at = sites[k]["position"];
      const Json there = post(world + "/height?fields=slope", {{"points", {{at[0], at[2]}}}});
      EXPECT_EQ(there["heights"][0], at[1]);
      EXPECT_LE(there["fields"]["slope"][0], 15);
      EXPECT_TRUE(std::abs(at[0] - x) < 6000 && std::abs(at[2] - z) < 3000);
      for (std::size_t earlier = 0; earlier < k; ++earlier) {
        const Triple other = sites[earlier]["position"];
        EXPECT_GE(sites[earlier]["score"], sites[k]["score"]);
        EXPECT_GE(other[1], at[1] - 0.01);
        EXPECT_GE(scale * std::hypot(other[0] - at[0], other[2] - at[2]), 899);
      }
    }
  }
}

TEST(Sites, PreferTheMiddleOfAGoodAreaAndMayBeNone) {
  const std::string path = world_of(R"({"layers": [{"type": "mountain", "center": [300, -200],
      "radius": 120}], "materials": [{"name": "top", "mask": [{"type": "height", "min": 500}]}]})") +
                           "/sites";
  Json body = Json::parse(
      R"({"bounds": [-1000, -1000, 1000, 1000], "mask": [{"type": "material", "name": "top"}]})");
  const Json site = post(path, body)["sites"].at(0);
  EXPECT_LT(
      std::hypot(site["position"][0].get<double>() - 300, site["position"][2].get<double>() + 200),
      15);
  EXPECT_EQ(site["score"], 1);
  // Where all of it is good, the bounds are the rim.
  const Json all_good = Json::parse(R"({"bounds": [-75, -75, 75, 75], "samples": 15, "mask": []})");
  const Json middle = post(path, all_good)["sites"].at(0)["position"];
  EXPECT_EQ(middle[0], 0);
  EXPECT_EQ(middle[2], 0);
  body["bounds"] = {-1000, 0, 0, 1000};
  EXPECT_EQ(post(path, body)["sites"], Json::array());
  EXPECT_THAT(
      refusal("/worlds/planet/sites", R"({"bounds": [0, 0, 5, 9], "mask": [{"type": "roblox"}]})"),
      HasSubstr("is flat"));
  EXPECT_THAT(refusal(path, R"({"bounds": [5, 0, 5, 9]})"), HasSubstr("x0 below x1"));
  EXPECT_THAT(
      refusal(path, R"({"bounds": [0, 0, 5, 9], "mask": [{"type": "field", "name": "flow"}]})"),
      testing::AllOf(StartsWith("400"), HasSubstr("drainage")));
}

}  // namespace
}  // namespace knoll::test

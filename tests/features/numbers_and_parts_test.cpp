// Engine noises, signals, random numbers, bricks and objects.
#include <fmt/format.h>

#include <cmath>
#include <fstream>
#include <set>
#include <sstream>

#include "terrain/noise/engine_noise.hpp"
#include "tests/features/routes.hpp"

namespace knoll::test {
namespace {

using Rows = std::vector<std::vector<std::string>>;

/// Values recorded from the engines, kept beside the checkout. Empty if they are not there.
Rows recorded(const std::string& name) {
  std::ifstream file(KNOLL_SOURCE_DIR "/../shared/reference/" + name + ".csv");
  Rows rows;
  std::string line;
  for (std::getline(file, line); std::getline(file, line);) {
    std::istringstream cells(line);
    rows.emplace_back();
    for (std::string cell; std::getline(cells, cell, ',');) rows.back().push_back(cell);
  }
  return rows;
}

TEST(Noise, EachEngineMatchesItsRecordedTable) {
  for (const std::string engine : {"improved", "roblox", "roblox-wrapped", "unity"}) {
    const Rows rows = recorded(engine);
    if (rows.empty()) GTEST_SKIP() << "the recorded tables are absent";
    Json points;
    for (const auto& row : rows) {
      points.push_back(Json::array());
      for (std::size_t i = 0; i + 1 < row.size(); ++i) points.back().push_back(std::stod(row[i]));
    }
    const Json values = post("/noise/" + engine, {{"points", points}})["values"];
    for (std::size_t i = 0; i < rows.size(); ++i) {
      ASSERT_NEAR(values[i], std::stod(rows[i].back()), engine == "unity" ? 1e-7 : 0) << engine;
    }
  }
}

/// A few rows of those tables, for a checkout that lacks them.
TEST(Noise, EachEngineMatchesQuotedValues) {
  const std::vector<std::tuple<std::string, std::vector<double>, double>> quoted = {
      {"improved",
       {4.563577505041148, 1.0043130115130925, 5.0743135415509144},
       0.058537918418930211},
      {"improved",
       {13245510.258522397, 22374324.193906177, -268958.26630092517},
       0.40089482879865085},
      {"improved", {-4.5599999999999996, -3.2200000000000002, 1337}, 0.28864422764255876},
      {"roblox", {3.3144869558141945, 2.3284537988806902, 4.3316910227569139}, 0.44201758503913879},
      {"roblox", {117294411.49834858, 1544.7913231539262, 8474444.8116808906}, 0.24635374546051025},
      {"roblox", {-2.7400000000000002, 2.04, 1337}, -0.11585748940706253},
      {"roblox-wrapped",
       {4.563577505041148, 1.0043130115130925, 5.0743135415509144},
       0.058538071811199188},
      {"roblox-wrapped",
       {13245510.258522397, 22374324.193906177, -268958.26630092517},
       0.4008927047252655},
      {"roblox-wrapped", {-4.5599999999999996, -3.2200000000000002, 1337}, 0.2886442244052887},
      {"unity", {0.60000008344650269, -1.1000000238418579}, 0.47700550},
      {"unity", {-0.29999992251396179, 0.10000002384185791}, 0.55240460},
      {"unity", {0.20000007748603821, 1}, 0.56107890},
  };
  for (const auto& [engine, point, value] : quoted) {
    EXPECT_NEAR(post("/noise/" + engine, {{"points", Json::array({point})}})["values"][0], value,
                engine == "unity" ? 1e-7 : 0)
        << engine;
  }
}

TEST(Noise, GetGivesPerlinsPublishedValue) {
  // The usual check of the Java reference.
  EXPECT_EQ(get("/noise/improved?x=3.14&y=42&z=7")["value"], 0.13691995878400012);
  EXPECT_TRUE(get("/noise/roblox?x=1e30&y=0.5")["value"].is_number());
  EXPECT_THAT(refusal("/noise/robolx"), HasSubstr("roblox"));
}

TEST(Noise, FogIsTheTutorialsShadeOfGrey) {
  for (const int x : {1, -73, 410}) {
    const Json shade = get("/worlds/fog/height?z=4&x=" + std::to_string(x))["height"];
    EXPECT_NEAR(shade, (1 + terrain::roblox_noise(x / 50.0, 4 / 50.0, 0.148)) / 2, 1e-6);
  }
}

TEST(Signal, MatchesTheNodesRecordedTable) {
  const Rows rows = recorded("signal");
  if (rows.empty()) GTEST_SKIP() << "the recorded tables are absent";
  for (const auto& row : rows) {
    const std::string target = "/signal?value=" + row[0] + "&octaves=" + row[1] +
                               "&amplitude=" + row[2] + "&frequency=" + row[3] +
                               "&normalize=" + row[4];
    ASSERT_EQ(get(target)["values"][0], std::stod(row[5])) << target;
  }
}

TEST(Signal, MatchesValuesQuotedFromThatTable) {
  const auto value = [](const std::string& query) { return get("/signal?" + query)["values"][0]; };
  EXPECT_EQ(value("value=-261.26128193441252&octaves=6&amplitude=128&frequency=4&normalize=0"),
            -5.864118127266897);
  EXPECT_EQ(value("value=11.048363713476615&octaves=1&amplitude=64&frequency=0.14999999999999999&"
                  "normalize=1"),
            0.18979417876661051);
  EXPECT_EQ(value("value=-481.8268890923714&octaves=6&amplitude=128&frequency=0.5&normalize=1"),
            0.033260441714177663);
}

TEST(Signal, PresetsStartsAndFormatsAgree) {
  const Json smooth = get("/signal?preset=smooth&value=2&step=0.25&count=3")["values"];
  EXPECT_EQ(smooth[2], 64 * terrain::improved_noise(2.5 * 0.15, 0, 0) +
                           32 * terrain::improved_noise(2.5 * 0.3, 0, 0));
  EXPECT_EQ(get("/signal?preset=natural&value=0.3"), get("/signal?frequency=0.5&value=0.3"));
  EXPECT_EQ(get("/signal?amplitude=0&normalize=true")["values"][0], 0);

  const Json drawn = get("/signal?start=random&value=0.3");
  EXPECT_EQ(get("/signal?value=0.3&start=" + drawn["start"].dump()), drawn);
  EXPECT_FALSE(get("/signal?start=random") == get("/signal?start=random") &&
               get("/signal?start=random") == get("/signal?start=random"));

  EXPECT_EQ(client().get("/signal.csv?preset=smooth&value=2.5").body,
            "value,result\n2.5," + smooth[2].dump() + '\n');
  const std::string svg = client().get("/signal.svg").body;
  EXPECT_EQ(std::ranges::count(svg.substr(svg.find("points=")), ','), 1000);
  EXPECT_THAT(refusal("/signal?start=nan"), HasSubstr("400 start"));
}

TEST(Random, IsEvenRepeatableAndReachableAtAnyIndex) {
  const Json values =
      get("/random?seed=a&min=-5&max=5&count=10000&index=8999999999000000")["values"];
  std::array<double, 10> bins{};
  for (const double value : values) ++bins.at(static_cast<std::size_t>(value + 5));
  double chi_square = 0;
  for (const double count : bins) chi_square += (count - 1000) * (count - 1000) / 1000;
  EXPECT_LT(chi_square, 27.9) << "the 99.9th percentile, for 9 degrees of freedom";
  EXPECT_EQ(get("/random?seed=a&min=-5&max=5&index=8999999999000007")["values"][0], values[7]);
  EXPECT_NE(get("/random?seed=a"), get("/random?seed=b"));
  EXPECT_EQ(get("/random?integer&min=-2&max=2&count=200")["values"].get<std::set<double>>(),
            (std::set<double>{-2, -1, 0, 1, 2}));
  EXPECT_THAT(refusal("/random?min=2&max=1"), HasSubstr("400 max"));
}

TEST(Random, SmoothNumbersMoveInSmallStepsOverTheWholeRange) {
  const std::vector<double> values = get("/random?smooth=true&count=5000&index=-2500")["values"];
  for (std::size_t i = 1; i < values.size(); ++i) ASSERT_NEAR(values[i], values[i - 1], 0.1);
  EXPECT_LT(std::ranges::min(values), 0.05);
  EXPECT_GT(std::ranges::max(values), 0.95);
}

TEST(Bricks, TileTheBaseExactlyAndReachTheGround) {
  const Json bricks = get("/worlds/hills/bricks/-1/2.json?size=5,3&spacing=4,2.5")["bricks"];
  ASSERT_EQ(bricks.size(), 15);
  for (int i = 0; i < 15; ++i) {
    const std::vector<double> at = bricks[i]["position"];
    const std::vector<double> size = bricks[i]["size"];
    const int row = i / 5;
    EXPECT_EQ(at[0] - size[0] / 2, -20 + 4 * (i % 5));
    EXPECT_EQ(at[2] + size[2] / 2, 15 + 2.5 * (row + 1));
    EXPECT_EQ(at[1] - size[1] / 2, -1000);
    const Json ground =
        get("/worlds/hills/height?x=" + Json(at[0]).dump() + "&z=" + Json(at[2]).dump());
    EXPECT_EQ(at[1] + size[1] / 2, ground["height"]);
    EXPECT_EQ(bricks[i]["material"], ground["material"]);
  }
  const std::string flat = world_of(R"({"range": [0, 9], "layers": [{"type": "constant"}]})");
  EXPECT_EQ(get(flat + "/bricks/0/0.json?size=1")["bricks"][0]["size"][1], 0.2);
  EXPECT_THAT(refusal("/bricks/0/999999999.json"), HasSubstr("404 cz"));
}

TEST(Bricks, HaveRandomHeightsAndAreColouredAtRandomOrByBand) {
  const std::string path = "/worlds/bricks/bricks/0/0.json?size=24";
  const Json random = get(path)["bricks"];
  const Json banded = get(path + "&colors=%23f00,%230f0,%2300f&bands=3,7")["bricks"];
  std::set<double> heights;
  std::set<std::string> colors;
  for (std::size_t i = 0; i < random.size(); ++i) {
    const double height = random[i]["size"][1];
    heights.insert(height);
    colors.insert(random[i]["color"]);
    ASSERT_EQ(banded[i]["color"], height > 7 ? "#0000ff" : height > 3 ? "#00ff00" : "#ff0000");
  }
  EXPECT_EQ(heights.size(), 20);
  EXPECT_EQ(*heights.begin(), 1);
  EXPECT_EQ(colors.size(), 3);
  EXPECT_EQ(get("/worlds/bricks/bricks/1/0.json?size=12")["bricks"][3], random[15]);
  EXPECT_THAT(refusal(path + "&bands=3"), HasSubstr("400 bands"));
}

TEST(Bricks, TheMountainPeaksAndTheLakeSinksInTheMiddle) {
  for (const auto& [world, sign] : {std::pair{"mountain", 1}, {"lake", -1}}) {
    const Json bricks =
        get(std::string("/worlds/") + world + "/bricks/0/0.json?size=9&spacing=7")["bricks"];
    const auto height = [&](int i) { return bricks[i]["size"][1].get<double>(); };
    for (const int edge : {0, 4, 8, 36, 44, 72, 76, 80}) {
      EXPECT_GT(sign * (height(40) - height(edge)), 8) << world;
    }
  }
}

/// The objects of the four chunks around the origin, or of those `row` chunks further south.
std::vector<Json> objects_around(const std::string& world, const std::string& query, int row = 0) {
  std::vector<Json> all;
  for (const int x : {-1, 0}) {
    for (const int z : {row - 1, row}) {
      const Json objects =
          get(fmt::format("{}/objects/{}/{}.json?{}", world, x, z, query))["objects"];
      all.insert(all.end(), objects.begin(), objects.end());
    }
  }
  return all;
}

double least_distance(const std::vector<Json>& objects) {
  std::vector<std::array<double, 3>> at;
  at.reserve(objects.size());
  for (const Json& object : objects) at.push_back(object["position"]);
  double least = INFINITY;
  for (std::size_t i = 0; i < at.size(); ++i) {
    for (std::size_t k = 0; k < i; ++k) {
      least = std::min(least, std::hypot(at[i][0] - at[k][0], at[i][2] - at[k][2]));
    }
  }
  return least;
}

TEST(Objects, TheTwoHundredBricksStandOnTheGround) {
  const std::vector<Json> bricks = objects_around("/worlds/bricks", "size=128");
  ASSERT_EQ(bricks.size(), 200);
  std::set<std::string> ids;
  std::set<double> sides;
  Json points;
  for (const Json& brick : bricks) points.push_back({brick["position"][0], brick["position"][2]});
  const Json ground = post("/worlds/bricks/height", {{"points", points}})["heights"];
  for (std::size_t i = 0; i < bricks.size(); ++i) {
    const std::vector<double> size = bricks[i]["size"];
    ids.insert(bricks[i]["id"]);
    sides.insert(size.begin(), size.end());
    EXPECT_EQ(bricks[i]["position"][1].get<double>() - size[1] / 2, ground[i]);
  }
  EXPECT_EQ(ids.size(), 200);
  EXPECT_EQ(sides.size(), 20);
}

TEST(Objects, KeepTheirSpacingAcrossBordersAndObeyTheirMasks) {
  const std::string world = world_of(R"({"layers": [{"type": "perlin", "frequency": 0.02,
      "amplitude": 10}], "objects": [{"kind": "tree", "spacing": 5, "size": 2,
      "mask": [{"type": "height", "min": -2}]}]})");
  const std::vector<Json> trees = objects_around(world, "size=64");
  EXPECT_GT(trees.size(), 100);
  EXPECT_THAT(least_distance(trees), testing::AllOf(testing::Ge(5), testing::Lt(5.5)));
  for (const Json& tree : trees) ASSERT_GE(tree["position"][1], -2 + 1);

  std::multiset<Json> quarters;
  for (const int part : {0, 1, 2, 3}) {
    const Json objects = get(world + "/objects" + chunk(part % 2, part / 2) + ".json?size=32");
    quarters.insert(objects["objects"].begin(), objects["objects"].end());
  }
  EXPECT_EQ(quarters,
            get(world + "/objects/0/0.json?size=64")["objects"].get<std::multiset<Json>>());
  EXPECT_THAT(refusal(world + "/objects/0/0.json?spacing=100"), HasSubstr("limit of 10000000 "));
}

TEST(Objects, OnAGlobeTheSpacingIsInTrueMetres) {
  const std::string world = world_of(R"({"surface": "sphere", "layers": [{"type": "constant"}],
      "objects": [{"kind": "hut", "spacing": 10}]})");
  // z = -8,399,738 is 60 degrees north, where a unit of x or z is half a metre.
  const std::vector<Json> huts = objects_around(world, "size=200", -8'399'738 / 200);
  EXPECT_THAT(least_distance(huts), testing::AllOf(testing::Ge(19.99), testing::Lt(22)));
}

TEST(Sections, FaultsAreNamedTogether) {
  const std::string faults = refusal("/worlds", R"({"layers": [{"type": "constant"}],
      "objects": [{"kind": "a", "count": 3}, {"kind": "b", "size": 4, "max_size": 2, "area": [1]}, 7],
      "bricks": {"colors": ["#fff", "red"], "bands": [1, "x"]},
      "voxels": {"strata": [{"block": "stoen"}, 3], "ores": [{}], "blocks": [{"cell": [99]}, 1]}})");
  for (const char* words : {"/objects/0/count: needs an area", "/objects/1/max_size",
                            "/bricks/bands/1", "did you mean \"stone\"", "/voxels/ores/0/block"}) {
    EXPECT_THAT(faults, HasSubstr(words));
  }
}

}  // namespace
}  // namespace knoll::test

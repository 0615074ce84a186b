// Voxels, caves, worms and their meshes.
#include <cmath>
#include <cstring>
#include <set>

#include "terrain/noise/engine_noise.hpp"
#include "tests/features/routes.hpp"

namespace knoll::test {
namespace {

/// A world's blocks by global position, fetched a column of 16 x 256 x 16 at a time.
class Blocks {
 public:
  explicit Blocks(std::string world)
      : world_(std::move(world)), palette_(get(world_ + "/voxels/0/0.json?cy=0")["palette"]) {}

  const std::string& at(int x, int y, int z) {
    std::string& column = columns_[{x >> 4, z >> 4}];
    if (column.empty())
      column = client().get(world_ + "/voxels" + chunk(x >> 4, z >> 4) + ".bin").body;
    return palette_.at(column.at(((z & 15) * 16 + (x & 15)) * 256 + y));
  }

 private:
  std::string world_;
  std::vector<std::string> palette_;
  std::map<std::pair<int, int>, std::string> columns_;
};

/// The tutorial's GenerateHeight, step by step in float.
int tutorial_height(int x, int z) {
  float total = 0;
  float most = 0;
  for (int octave = 0; octave < 4; ++octave) {
    const auto frequency = static_cast<float>(1 << octave);
    total += terrain::unity_noise(x * 0.01F * frequency, z * 0.01F * frequency) / frequency;
    most += 1 / frequency;
  }
  return static_cast<int>(150 * std::clamp(total / most, 0.0F, 1.0F));
}

TEST(Voxels, BlocksHasTheTutorialsHeightsExactly) {
  for (const auto [x, z, height] :
       {std::array{0, 0, 69}, {16, 16, 73}, {50, 50, 56}, {-123, 456, 55}}) {
    EXPECT_EQ(tutorial_height(x, z), height);
  }
  const std::string bytes = client().get("/worlds/blocks/chunks/-1/1.f32?size=512").body;
  for (int i = 0; i < 513 * 513; ++i) {
    float height = 0;
    std::memcpy(&height, &bytes.at(4 * i), 4);
    ASSERT_EQ(height, tutorial_height(i % 513 - 512, i / 513 + 512));
  }
}

TEST(Voxels, BlocksHasGrassOnDirtOnRockWithOresAtTheirDepthsAndNoCaves) {
  Blocks blocks("/worlds/blocks");
  std::map<std::string, std::set<int>> depths;
  for (int i = 0; i < 32 * 32; ++i) {
    const int x = i % 32 - 16;
    const int z = i / 32 - 16;
    const int height = tutorial_height(x, z);
    for (int y = 0; y < 256; ++y) depths[blocks.at(x, y, z)].insert(height - y);
  }
  EXPECT_EQ(*depths["air"].rbegin(), -1);
  EXPECT_EQ(depths["grass"], std::set{0});
  EXPECT_EQ(depths["dirt"], (std::set{1, 2, 3}));
  EXPECT_EQ(*depths["stone"].begin(), 4);
  using testing::AllOf, testing::Each, testing::Ge, testing::Le, testing::SizeIs;
  EXPECT_THAT(depths["coal"], AllOf(SizeIs(Ge(10)), Each(AllOf(Ge(5), Le(40)))));
  EXPECT_THAT(depths["diamond"], AllOf(SizeIs(Ge(3)), Each(Ge(50))));
}

TEST(Voxels, WaterReachesSeaLevelOverASeabed) {
  Blocks blocks(world_of(R"({"sea_level": 40, "layers": [{"type": "constant", "value": 21}],
      "voxels": {"block_size": 2, "seabed": "Clay", "blocks": [{"name": "clay"}]}})"));
  const std::map<int, std::string> expected{
      {9, "dirt"}, {10, "clay"}, {11, "water"}, {19, "water"}, {20, "air"}};
  for (const auto& [y, name] : expected) EXPECT_EQ(blocks.at(3, y, 4), name) << y;
}

TEST(Voxels, RunsBytesChunksAndOtherShapesOfColumnAgree) {
  const std::string path = "/worlds/caves/voxels/-1/1";
  const std::string column = client().get(path + ".bin").body;
  const Json json = get(path + ".json");
  EXPECT_EQ(json["origin"], Json({-16, 0, 16}));
  EXPECT_EQ(json["size"], Json({16, 256, 16}));
  std::string unpacked;
  for (const Json& run : json["runs"])
    unpacked.append(run[1], static_cast<char>(run[0].get<int>()));
  EXPECT_TRUE(unpacked == column);
  for (int cy = 0; cy < 16; ++cy) {
    const std::string cube = client().get(path + ".bin?cy=" + std::to_string(cy)).body;
    for (int i = 0; i < 256; ++i)
      ASSERT_EQ(cube.substr(i * 16, 16), column.substr(i * 256 + cy * 16, 16));
  }
  const std::string wide =
      client()
          .get("/worlds/caves/voxels/-1/0.bin?chunk_size=32&column_height=4&height_offset=7")
          .body;
  for (int i = 0; i < 256; ++i) {
    ASSERT_EQ(wide.substr(((i / 16 + 16) * 32 + i % 16 + 16) * 128, 128),
              column.substr(i * 256 + 7, 128));
  }
  EXPECT_THAT(refusal(path + ".bin?cy=16"), HasSubstr("400 cy: must be from 0 to 15"));
  EXPECT_THAT(refusal(path + ".bin?chunk_size=64&column_height=17"), HasSubstr("limit of 4194304"));
}

TEST(Caves, TheDensityAloneMakesOverhangs) {
  Json definition = get("/worlds/caves")["definition"];
  definition["voxels"].erase("caverns");
  definition["voxels"].erase("worms");
  Blocks blocks(world_of(definition.dump()));
  int overhangs = 0;
  for (int i = 0; i < 64 * 64; i += 3) {
    for (int y = 60; y < 180; ++y) {
      if (blocks.at(i % 64, y, i / 64) != "air") continue;
      overhangs += blocks.at(i % 64, y + 1, i / 64) != "air" ? 1 : 0;
    }
  }
  EXPECT_GT(overhangs, 20);
}

TEST(Caves, WormsKeepMovingThroughAirAndEveryColumnOnTheWayListsThem) {
  Blocks blocks("/worlds/caves");
  const Json worms = get("/worlds/caves/worms/0/-1.json")["worms"];
  ASSERT_GE(worms.size(), 2);
  std::size_t most_columns = 0;
  for (const Json& worm : worms) {
    const std::vector<std::array<double, 3>> points = worm["points"];
    EXPECT_LE(points.size(), 128);
    std::set<std::pair<int, int>> columns;
    for (std::size_t i = 1; i < points.size(); ++i) {
      const auto [x, y, z] = points[i];
      const auto [from_x, from_y, from_z] = points[i - 1];
      ASSERT_NEAR(std::hypot(x - from_x, y - from_y, z - from_z), 1, 0.3);
      for (const double t : {0.0, 0.5, 1.0}) {
        ASSERT_EQ(
            blocks.at(std::floor(std::lerp(from_x, x, t)), std::floor(std::lerp(from_y, y, t)),
                      std::floor(std::lerp(from_z, z, t))),
            "air");
      }
      columns.emplace(std::floor(x / 16), std::floor(z / 16));
    }
    most_columns = std::max(most_columns, columns.size());
    for (const auto& [x, z] : columns) {
      const Json others = get("/worlds/caves/worms" + chunk(x, z) + ".json")["worms"];
      EXPECT_EQ(std::ranges::count(others, worm), 1);
    }
  }
  EXPECT_GE(most_columns, 4);
}

TEST(Meshes, HoldExactlyTheExposedFacesCulledAcrossBorders) {
  const std::string glb = client().get("/worlds/caves/voxels/0/-1.glb").body;
  std::uint32_t json_size = 0;
  std::memcpy(&json_size, &glb.at(12), 4);
  const Json gltf = Json::parse(glb.substr(20, json_size));
  int indices = 0;
  for (const Json& primitive : gltf["meshes"][0]["primitives"]) {
    indices += gltf["accessors"][primitive["indices"].get<int>()]["count"].get<int>();
    EXPECT_TRUE(primitive["attributes"].contains("TEXCOORD_0"));
  }
  EXPECT_EQ(gltf["images"][0]["mimeType"], "image/png");

  Blocks blocks("/worlds/caves");
  int exposed = 0;
  for (int i = 0; i < 16 * 16 * 255; ++i) {
    const std::array at{i % 16, i / 256, i / 16 % 16 - 16};
    const std::string& block = blocks.at(at[0], at[1], at[2]);
    for (int side = 0; side < 6 && block != "air"; ++side) {
      std::array next = at;
      next[side / 2] += side % 2 * 2 - 1;
      const std::string& beside = blocks.at(next[0], std::max(next[1], 0), next[2]);
      exposed += beside == "air" || (beside == "water" && block != "water") ? 1 : 0;
    }
  }
  EXPECT_GT(exposed, 256);
  EXPECT_EQ(indices, 6 * exposed);
}

}  // namespace
}  // namespace knoll::test

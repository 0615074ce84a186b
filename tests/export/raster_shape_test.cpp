// Single rasters that are not squares at an origin.
#include "tests/export/exports.hpp"
#include "tests/formats/decoded_png.hpp"

namespace knoll::test {
namespace {

using testing::HasSubstr;

TEST(RasterShape, ARectangleIsPartOfTheChunk) {
  const TempDir dir;
  const std::string chunk = run_knoll({"get", "/worlds/hills/chunks/0/0.f32?size=64"}).out;
  exported(dir / "map.f32", {"--samples", "40,7"});
  std::string part;
  for (int row = 0; row < 7; ++row) part += chunk.substr(row * 65 * 4, 40 * 4);
  EXPECT_TRUE(read_bytes(dir / "map.f32") == part);
  exported(dir / "tall.png", {"--samples", "3,900", "--encoding", "relief", "--flip"});
  const DecodedPng tall = decoded_png(read_bytes(dir / "tall.png"));
  EXPECT_EQ(std::pair(tall.columns, tall.rows), std::pair(3, 900));
  EXPECT_THAT(exported(dir / "godot", {"--engine", "godot", "--samples", "40,7"}),
              HasSubstr("map_depth  40, 7\n"));
}

// In EPSG:3857, 1 degree east is 111,319.49 m and half a degree north is 55,660.45 m.
TEST(RasterShape, ABoxIsCoveredAtASpacingOrByACountOfSamples) {
  const TempDir dir;
  const Arguments box{"--bbox", "0,0,1,0.5"};
  exported(dir / "box.f32", box + Arguments{"--spacing", "1000"});
  exported(dir / "same.f32", {"--origin", "0,-56000", "--samples", "113,57", "--spacing", "1000"});
  EXPECT_TRUE(read_bytes(dir / "box.f32") == read_bytes(dir / "same.f32"));
  EXPECT_THAT(exported(dir / "count.f32", box + Arguments{"--samples", "101"}),
              testing::AllOf(HasSubstr("101 x 52 samples"), HasSubstr("z -55660.45"),
                             HasSubstr("1113.19491 m between")));
  EXPECT_THAT(exported(dir / "unity", box + Arguments{"--spacing", "1500", "--engine", "unity"}),
              HasSubstr("129 x 129"));
  EXPECT_THAT(exported(dir / "fiji.f32",
                       {"--world", "planet", "--bbox", "179,0,181,0.5", "--samples", "21"}),
              HasSubstr("21 x 7 samples"));
}

TEST(RasterShape, FlagsThatDisagreeAreNamed) {
  const TempDir dir;
  const Arguments box{"--bbox", "0,0,1,1"};
  expect_refusal(dir / "a.tif", box + Arguments{"--origin", "1,1"}, "--origin");
  expect_refusal(dir / "a.tif", box + Arguments{"--samples", "9", "--spacing", "9"}, "--spacing");
  expect_refusal(dir / "a.tif", box + Arguments{"--samples", "9,5"}, "one number");
  expect_refusal(dir / "a.tif", box + Arguments{"--spacing", "1"}, "gives 111321 x");
  expect_refusal(dir / "a.tif", {"--bbox", "179,0,-179,1"}, "plane");
  expect_refusal(dir / "a.r16", {"--samples", "9,5", "--engine", "unity"}, "square");
  EXPECT_TRUE(std::filesystem::is_empty(dir.path()));
}

}  // namespace
}  // namespace knoll::test

// Exports of vector tiles and of whole sites. tests/clients reads them with real clients.
#include <csignal>
#include <nlohmann/json.hpp>

#include "tests/export/exports.hpp"

namespace knoll::test {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;
using testing::HasSubstr;

const Arguments area = {"--zoom", "12-13", "--bbox", "-0.05,-0.05,0.05,0.05"};
const Arguments vectors = area + Arguments{"--format", "mvt"};
const Arguments site = area + Arguments{"--site"};

/// Where a tile's first layer ends: after a tag, a varint, and as many bytes as that says.
std::size_t first_layer_end(const std::string& tile) {
  std::size_t at = 1;
  std::size_t length = 0;
  for (int shift = 0; shift == 0 || (tile[at - 1] & 0x80) != 0; shift += 7) {
    length |= static_cast<std::size_t>(tile[at++] & 0x7f) << shift;
  }
  return at + length;
}

TEST(VectorExport, RemakesTilesThatAreCutEvenBetweenLayersOrBlanked) {
  const TempDir dir;
  exported(dir / "d", vectors);
  const Table right = tiles_in(dir / "d");
  const std::string& cut = right.at("12/2048/2048.mvt");
  ASSERT_LT(first_layer_end(cut), cut.size());
  dir.write("d/12/2048/2048.mvt", cut.substr(0, first_layer_end(cut)));
  dir.write("d/12/2047/2048.mvt", right.at("12/2047/2048.mvt").substr(0, 100));
  dir.write("d/12/2047/2047.mvt",
            std::string(right.at("12/2047/2047.mvt")).replace(512, 512, 512, '\0'));
  dir.write("d/12/2048/2047.mvt", "");
  EXPECT_THAT(exported(dir / "d", vectors), HasSubstr("made 4"));
  EXPECT_TRUE(tiles_in(dir / "d") == right);
}

TEST(VectorExport, EveryContainerIsAddedToAndRefusesAnotherJob) {
  const TempDir dir;
  for (const std::string name : {"d", "a.mbtiles", "a.pmtiles"}) {
    exported(dir / name, vectors);
    EXPECT_THAT(exported(dir / name, vectors), HasSubstr("nothing to do"));
    EXPECT_THAT(exported(dir / name, {"--zoom", "0", "--format", "mvt"}), HasSubstr("1 tiles in"));
    EXPECT_THAT(exported(dir / name, vectors), HasSubstr("nothing to do"));
    expect_refusal(dir / name, vectors + Arguments{"--interval", "7"}, "another job");
    expect_refusal(dir / name, area, "another job");
  }
  Table metadata = query(dir / "a.mbtiles", "SELECT name, value FROM metadata");
  EXPECT_EQ(metadata["format"], "pbf");
  EXPECT_EQ(json::parse(metadata["json"])["vector_layers"][0]["id"], "water");
  exported(dir / "d", {"--zoom", "0", "--force"});
  EXPECT_EQ(tiles_in(dir / "d").size(), 1);
}

TEST(VectorExport, RefusesTheFlagsOfOtherTiles) {
  const TempDir dir;
  expect_refusal(dir / "d", vectors + Arguments{"--encoding", "relief"}, "not for vector tiles");
  expect_refusal(dir / "d", area + Arguments{"--interval", "5"}, "--format mvt");
  EXPECT_FALSE(fs::exists(dir / "d"));
}

class Site : public testing::Test {
 protected:
  void SetUp() override {
    if (run_knoll({"get", "/"}).status != 0) GTEST_SKIP() << "this build has no viewer";
  }

  /// A level world, which has the source `colors` only if it is given one.
  Arguments level_site(const std::string& zooms, const std::string& color = "") const {
    json file{{"layers", {{{"type", "constant"}, {"value", 5}}}}};
    if (!color.empty()) {
      file["materials"] = {{{"name", "rock"}}, {{"name", "sand"}, {"color", color}}};
    }
    return {"--site", "--zoom", zooms, "--world", dir.write("w.json", file.dump())};
  }

  json style() const { return json::parse(read_bytes(dir / "s/style.json")); }

  const TempDir dir;
};

TEST_F(Site, HasNoPageUntilItIsWholeAndResumesAfterAFullDisk) {
  exported(dir / "right", site);
  {
    const FileSizeLimit limit(90'000);
    expect_refusal(dir / "s", site, "File too large");
  }
  EXPECT_FALSE(fs::exists(dir / "s/index.html"));
  EXPECT_THAT(exported(dir / "s", site), HasSubstr("vector: 20 tiles are already there"));
  for (const std::string part : {"/vector", "/heights", "/surface"}) {
    EXPECT_TRUE(tiles_in(dir / "s" + part) == tiles_in(dir / "right" + part));
  }
  EXPECT_EQ(read_bytes(dir / "s/style.json"), read_bytes(dir / "right/style.json"));
  EXPECT_TRUE(fs::exists(dir / "s/index.html"));
}

TEST_F(Site, ReplacesNothingOfAnotherSiteOrSeedWithoutForce) {
  fs::create_directory(dir / "s");
  dir.write("s/index.html", "mine");
  expect_refusal(dir / "s", site, "index.html");
  EXPECT_EQ(read_bytes(dir / "s/index.html"), "mine");
  exported(dir / "s", site + Arguments{"--force"});
  expect_refusal(dir / "s", site + Arguments{"--seed", "other"}, "another job");
  expect_refusal(dir / "s", site + Arguments{"--shard", "1/2"}, "--site");
  expect_refusal(dir / "s", site + Arguments{"--encoding", "mapbox"}, "--site");
  expect_refusal(dir / "s.pmtiles", site, "must be a folder");
}

TEST_F(Site, KeepsEditsToItsStyleAndPageUntilTheyAreDeleted) {
  exported(dir / "s", level_site("0"));
  const std::string page = read_bytes(dir / "s/index.html");
  json edited = style();
  edited["layers"][0]["id"] = "mine";
  dir.write("s/style.json", edited.dump(1));
  dir.write("s/index.html", "mine");
  EXPECT_THAT(run_knoll(export_to(dir / "s", level_site("0"))).err, HasSubstr("index.html has"));
  EXPECT_EQ(read_bytes(dir / "s/style.json"), edited.dump(1));

  exported(dir / "s", level_site("1"));
  EXPECT_EQ(read_bytes(dir / "s/index.html"), "mine");
  EXPECT_EQ(style()["layers"], edited["layers"]);
  EXPECT_EQ(style()["sources"]["heights"]["maxzoom"], 1);
  EXPECT_EQ(style()["metadata"]["knoll:tiles"], json({{0, 0, 0, 0, 0}, {1, 0, 0, 1, 1}}));

  dir.write("s/style.json", "{,");
  expect_refusal(dir / "s", level_site("1"), "style.json is no longer");
  for (const char* name : {"s/style.json", "s/index.html"}) fs::remove(dir / name);
  EXPECT_EQ(run_knoll(export_to(dir / "s", level_site("1"))).err, "");
  EXPECT_EQ(read_bytes(dir / "s/index.html"), page);
  EXPECT_NE(style()["layers"], edited["layers"]);
}

TEST_F(Site, ANewSourceGetsTheEarlierTilesAndARefusalAddsNone) {
  exported(dir / "s", level_site("0"));
  exported(dir / "s", level_site("1", "#ffcc00"));
  EXPECT_EQ(tiles_in(dir / "s/colors").size(), 5U);
  EXPECT_EQ(style()["metadata"]["knoll:tiles"].size(), 2U);
  expect_refusal(dir / "s", level_site("2", "#00ccff"), "colors holds another job");
  EXPECT_EQ(tiles_in(dir / "s/vector").size(), 5U);
}

TEST_F(Site, AForcedExportResumesAndAFinishedOneIsMadeAgain) {
  const Arguments forced = site + Arguments{"--force"};
  {
    const FileSizeLimit limit(90'000);
    expect_refusal(dir / "s", forced, "File too large");
  }
  EXPECT_THAT(exported(dir / "s", forced), HasSubstr("vector: 20 tiles are already there"));
  EXPECT_THAT(exported(dir / "s", forced), HasSubstr("vector: 20 tiles in"));
}

TEST_F(Site, CannotBeForcedWhileAnotherIsBeingWritten) {
  Process first(export_to(dir / "s", {"--site", "--zoom", "0-5", "--threads", "1"}));
  ASSERT_TRUE(eventually([&] { return fs::exists(dir / "s/vector"); }));
  first.signal(SIGSTOP);
  expect_refusal(dir / "s", site + Arguments{"--force"}, "being written");
}

TEST_F(Site, APublicUrlMakesTheStyleAbsolute) {
  exported(dir / "s",
           site + Arguments{"--public-url", "https://example.com/m", "--format", "webp"});
  const json sources = json::parse(read_bytes(dir / "s/style.json"))["sources"];
  EXPECT_EQ(sources["vector"]["tiles"][0], "https://example.com/m/vector/{z}/{x}/{y}.mvt");
  EXPECT_EQ(sources["heights"]["tiles"][0], "https://example.com/m/heights/{z}/{x}/{y}.webp");
}

}  // namespace
}  // namespace knoll::test

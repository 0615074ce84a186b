// An export never ends well with wrong tiles, and never loses or remakes good ones.
#include <csignal>
#include <cstring>
#include <nlohmann/json.hpp>

#include "tests/export/exports.hpp"

namespace knoll::test {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;
using testing::HasSubstr;
using testing::Not;

/// Without a footprint of 0, the hills would fade flat at these zooms whatever the seed.
Arguments job(const std::string& zooms, const std::string& seed = "1") {
  return {"--zoom", zooms, "--seed", seed, "--footprint", "0"};
}

Arguments shard(const std::string& which, const std::string& seed = "1") {
  return job("0-1", seed) + Arguments{"--shard", which};
}

void copy_into(const std::string& from, const std::string& to) {
  fs::copy(from, to, fs::copy_options::recursive | fs::copy_options::overwrite_existing);
}

void execute(const std::string& path, const std::string& sql) {
  sqlite3* database = nullptr;
  sqlite3_open(path.c_str(), &database);
  EXPECT_EQ(sqlite3_exec(database, sql.c_str(), nullptr, nullptr, nullptr), SQLITE_OK) << sql;
  sqlite3_close(database);
}

json tilejson_in(const std::string& folder) {
  return json::parse(read_bytes(folder + "/tiles.json"));
}

TEST(ExportTrust, AnotherJobCannotForceItsWayIntoAFolderThatIsBeingWritten) {
  const TempDir dir;
  Process first(export_to(dir / "d", job("0-6", "first") + Arguments{"--threads", "1"}));
  ASSERT_TRUE(eventually([&] { return fs::exists(dir / "d/1"); }));
  first.signal(SIGSTOP);
  for (const Arguments& more : {Arguments{}, Arguments{"--force"}}) {
    const std::string message = expect_refusal(dir / "d", job("0", "second") + more, "\"first\"");
    EXPECT_THAT(message, Not(HasSubstr("--force")));
  }
  EXPECT_TRUE(fs::exists(dir / "d/0/0/0.png"));
}

TEST(ExportTrust, ShardsOfTwoSeedsCopiedTogetherAreRefused) {
  const TempDir dir;
  exported(dir / "a", shard("0/2", "one"));
  exported(dir / "b", shard("1/2", "two"));
  copy_into(dir / "b", dir / "a");
  EXPECT_THAT(expect_refusal(dir / "a", job("0-1", "two"), "\"one\""), Not(HasSubstr("--force")));
  expect_refusal(dir / "a", job("0-1", "one"), "\"two\"");
  EXPECT_FALSE(fs::exists(dir / "a/tiles.json"));
}

TEST(ExportTrust, ShardsCopiedTogetherAreKeptAndStrayTilesAreNot) {
  const TempDir dir;
  exported(dir / "right", job("0-1"));
  exported(dir / "wrong", job("0-1", "2"));
  exported(dir / "a", shard("0/2"));
  exported(dir / "b", shard("1/2"));
  copy_into(dir / "a", dir / "b");
  EXPECT_THAT(exported(dir / "b", job("0-1")), HasSubstr("made 0"));
  // These overwrite tiles of the first shard, which the last one must notice.
  copy_into(dir / "wrong/1", dir / "a/1");
  exported(dir / "a", shard("1/2"));
  EXPECT_TRUE(tiles_in(dir / "a") == tiles_in(dir / "right"));
  EXPECT_FALSE(fs::exists(dir / "a/unfinished.knoll"));
}

TEST(ExportTrust, MergedMbTilesAreCheckedAgainstTheJob) {
  const TempDir dir;
  for (const std::string seed : {"1", "2"}) {
    const std::string merged = dir / (seed + ".mbtiles");
    exported(merged, shard("0/2"));
    exported(dir / "part.mbtiles", shard("1/2", seed) + Arguments{"--force"});
    execute(merged, "ATTACH '" + dir / "part.mbtiles" +
                        "' AS part; INSERT INTO tiles SELECT * FROM part.tiles");
  }
  EXPECT_THAT(exported(dir / "1.mbtiles", job("0-1")), HasSubstr("made 0"));
  expect_refusal(dir / "2.mbtiles", job("0-1"), "mixes two jobs");
}

TEST(ExportTrust, AShardThatIsRunAgainAfterTheEndHasNothingToDo) {
  const TempDir dir;
  for (const char* which : {"1/2", "2/2"}) exported(dir / "d", shard(which) + Arguments{"--force"});
  const Table tiles = tiles_in(dir / "d");
  EXPECT_EQ(tiles.size(), 5U);
  EXPECT_THAT(exported(dir / "d", shard("1/2")), HasSubstr("nothing to do"));
  EXPECT_THAT(exported(dir / "d", shard("1/2") + Arguments{"--force"}), HasSubstr("nothing to do"));
  EXPECT_THAT(expect_refusal(dir / "d", shard("1/2", "2"), "another job"),
              Not(HasSubstr("--force")));
  EXPECT_TRUE(tiles_in(dir / "d") == tiles);
  EXPECT_FALSE(fs::exists(dir / "d/unfinished.knoll"));
  exported(dir / "part.mbtiles", shard("1/2"));
  EXPECT_THAT(exported(dir / "part.mbtiles", shard("1/2")), HasSubstr("nothing to do"));
  EXPECT_FALSE(fs::exists(dir / "part.mbtiles.partial"));
}

TEST(ExportTrust, TruncatedAndZeroFilledTilesAreRemade) {
  for (const std::string format : {"png", "f32", "r16", "tif", "webp"}) {
    const TempDir dir;
    const Arguments flags = job("0-1") + Arguments{"--format", format};
    exported(dir / "finished", flags);
    const Table right = tiles_in(dir / "finished");
    exported(dir / "unfinished", flags + Arguments{"--shard", "0/2"});
    const std::string cut = "0/0/0." + format;
    const std::string blank = "1/0/1." + format;
    for (const std::string folder : {"finished", "unfinished"}) {
      dir.write(fs::path(folder) / cut, right.at(cut).substr(0, right.at(cut).size() - 1));
      std::string blanked = right.at(blank);
      dir.write(fs::path(folder) / blank, blanked.replace(4096, 4096, 4096, '\0'));
      EXPECT_THAT(exported(dir / folder, flags),
                  HasSubstr(folder == "finished" ? "made 2" : "made 4"));
      EXPECT_TRUE(tiles_in(dir / folder) == right) << folder << ' ' << format;
    }
  }
}

TEST(ExportTrust, AddingMakesOnlyWhatIsMissingAndTheMetadataCoversBoth) {
  const TempDir dir;
  const Arguments deeper = job("3") + Arguments{"--bbox", "1,1,2,2"};
  exported(dir / "right", job("0-1"));
  exported(dir / "deeper", deeper);
  Table right = tiles_in(dir / "right");
  right.merge(tiles_in(dir / "deeper"));
  for (const char* name : {"d", "d.mbtiles"}) {
    exported(dir / name, job("0"));
    EXPECT_THAT(exported(dir / name, job("0-1")), HasSubstr("after 1; made 4"));
    exported(dir / name, deeper);
    EXPECT_THAT(exported(dir / name, job("1")), HasSubstr("nothing to do"));
    expect_refusal(dir / name, job("2") + Arguments{"--encoding", "mapbox"}, "another job");
    EXPECT_TRUE(tiles_in(dir / name) == right) << name;
  }
  const json tilejson = tilejson_in(dir / "d");
  EXPECT_EQ(json({tilejson["minzoom"], tilejson["maxzoom"], tilejson["bounds"][0]}),
            json({0, 3, -180}));
  EXPECT_THAT(query(dir / "d.mbtiles", "SELECT name, value FROM metadata"),
              testing::IsSupersetOf(Table{{"minzoom", "0"}, {"maxzoom", "3"}}));
}

TEST(ExportTrust, AnEditedWorldMayAddOnlyIfEveryOldTileIsTheSame) {
  const TempDir dir;
  const auto world = [&](const std::string& title, int height) {
    const json file{{"title", title}, {"layers", {{{"type", "constant"}, {"value", height}}}}};
    return Arguments{"--world", dir.write("world.json", file.dump()), "--zoom", "0-1"};
  };
  for (const char* name : {"d", "d.mbtiles", "d.pmtiles"}) {
    exported(dir / name, world("Draft", 5) + Arguments{"--zoom", "0"});
    expect_refusal(dir / name, world("Draft", 6), "tile 0/0/0 differs");
    EXPECT_THAT(exported(dir / name, world("Final", 5)), HasSubstr("after 1; made 4"));
    // The comparison is not made a second time.
    EXPECT_THAT(exported(dir / name, world("Printed", 5)), Not(HasSubstr("made 1")));
    expect_refusal(dir / name, world("Printed", 6), "\"Printed\"");
  }
}

TEST(ExportTrust, TheMetadataForgetsAFieldThatIsNoLongerAskedFor) {
  const TempDir dir;
  const std::string dry = dir.write("w.json", R"({"layers": [{"type": "constant", "value": 5}]})");
  for (const char* name : {"d", "d.mbtiles"}) {
    exported(dir / name, {"--world", dry, "--zoom", "0", "--field", "surface"});
    exported(dir / name, {"--world", dry, "--zoom", "1"});
  }
  EXPECT_FALSE(tilejson_in(dir / "d").contains("field"));
  const Table metadata = query(dir / "d.mbtiles", "SELECT name, value FROM metadata");
  EXPECT_TRUE(metadata.contains("encoding") && !metadata.contains("field"));
}

TEST(ExportTrust, AnUnfinishedAdditionCanBeGivenUpAndTheExportKept) {
  const TempDir dir;
  const auto world = [&](const std::string& title, const std::string& zooms) {
    const json file{{"title", title}, {"layers", {{{"type", "perlin"}, {"amplitude", 500}}}}};
    return job(zooms) + Arguments{"--world", dir.write("w.json", file.dump())};
  };
  for (const auto& [name, partial] : Table{{"d", "d/unfinished.knoll"},
                                           {"d.mbtiles", "d.mbtiles.partial"},
                                           {"d.pmtiles", "d.pmtiles.partial"}}) {
    exported(dir / name, world("Draft", "0"));
    {
      const FileSizeLimit limit(name == "d" ? 10'000 : 800'000);
      EXPECT_NE(run_knoll(export_to(dir / name, world("Draft", "3"))).status, 0);
    }
    EXPECT_THAT(expect_refusal(dir / name, world("Final", "0-1"), "delete " + dir / partial),
                Not(HasSubstr("--force")));
    fs::remove_all(dir / partial);
    EXPECT_THAT(exported(dir / name, world("Final", "0-1")), HasSubstr("after 1; made 4"));
  }
}

TEST(ExportTrust, ALinkToAnArchiveIsFollowedAndABrokenTileJsonIsNamed) {
  const TempDir dir;
  exported(dir / "real.mbtiles", job("0"));
  fs::create_symlink("real.mbtiles", dir / "link.mbtiles");
  exported(dir / "link.mbtiles", job("1"));
  EXPECT_TRUE(fs::is_symlink(dir / "link.mbtiles"));
  EXPECT_EQ(tiles_in(dir / "real.mbtiles").size(), 5U);

  exported(dir / "d", job("0"));
  dir.write("d/tiles.json", read_bytes(dir / "d/tiles.json") + ',');
  expect_refusal(dir / "d", job("1"), "tiles.json that is not valid JSON");
}

TEST(ExportTrust, ZerosInAnOldTileHideNoEditAndACutOneIsMendedWhereverItLies) {
  const TempDir dir;
  const auto world = [&](const std::string& title, int height, const std::string& zooms) {
    const json file{{"title", title}, {"layers", {{{"type", "constant"}, {"value", height}}}}};
    return Arguments{"--world", dir.write("w.json", file.dump()), "--zoom", zooms, "--format",
                     "f32"};
  };
  exported(dir / "d", world("Draft", 5, "1"));
  const std::string right = read_bytes(dir / "d/1/0/0.f32");
  // This is what a world would give that had level ground at 0 there.
  dir.write("d/1/0/0.f32", std::string(right.size(), '\0'));
  expect_refusal(dir / "d", world("Final", 5, "0"), "tile 1/0/0 differs");
  dir.write("d/1/0/0.f32", right.substr(0, 4096));
  exported(dir / "d", world("Final", 5, "0"));
  EXPECT_TRUE(read_bytes(dir / "d/1/0/0.f32") == right);
}

TEST(ExportTrust, AnExportWithNoRecordGetsItsCentreOnTheData) {
  const TempDir dir;
  const Arguments flags{"--zoom", "4", "--bbox", "176,-19,-178,-16"};
  exported(dir / "d", flags);
  json old = tilejson_in(dir / "d");
  old.erase("knoll");
  old["center"] = {35, -19, 4};
  dir.write("d/tiles.json", old.dump());
  EXPECT_THAT(exported(dir / "d", flags), HasSubstr("made 0"));
  EXPECT_EQ(tilejson_in(dir / "d")["center"], json({179, -17.5, 4}));
}

// The folder first_release was written by release dfdb063, with these flags and --zoom 12.
TEST(ExportTrust, ExportsOfTheFirstReleaseAreExtendedWhereTheirTilesAreTheSame) {
  const TempDir dir;
  const Arguments flags{
      "--bbox", "0.01,0.01,0.02,0.02", "--encoding", "gray8", "--precision", "100", "--seed", "5"};
  copy_into(KNOLL_SOURCE_DIR "/tests/export/first_release", dir / "d");
  exported(dir / "d.mbtiles", flags + Arguments{"--zoom", "12"});
  execute(dir / "d.mbtiles",
          "DELETE FROM metadata WHERE name IN ('knoll', 'range');"
          "INSERT INTO metadata VALUES ('attribution', 'mine')");
  for (const char* name : {"d", "d.mbtiles"}) {
    expect_refusal(dir / name, flags + Arguments{"--zoom", "13", "--seed", "6"}, "differs");
    EXPECT_THAT(exported(dir / name, flags + Arguments{"--zoom", "12-13"}),
                HasSubstr("after 1; made 1"));
  }
  EXPECT_EQ(tilejson_in(dir / "d")["maxzoom"], 13);
  EXPECT_EQ(query(dir / "d.mbtiles", "SELECT name, value FROM metadata")["attribution"], "mine");
}

TEST(ExportTrust, ABoxAcrossTheAntimeridianWrapsAndHasItsCentreOnTheData) {
  const TempDir dir;
  exported(dir / "a", {"--zoom", "4", "--bbox", "176,-19,-178,-16"});
  exported(dir / "b", {"--zoom", "4", "--bbox", "176,-19,182,-16"});
  EXPECT_THAT(tiles_in(dir / "b"),
              testing::ElementsAre(testing::Key("4/0/8.png"), testing::Key("4/15/8.png")));
  EXPECT_EQ(tilejson_in(dir / "a"), tilejson_in(dir / "b"));
  EXPECT_EQ(tilejson_in(dir / "a")["center"], json({179, -17.5, 4}));
}

TEST(ExportTrust, GreyPyramidsRecordTheirRange) {
  const TempDir dir;
  exported(dir / "d", {"--zoom", "0", "--format", "r16", "--range", "-5,70.5"});
  EXPECT_EQ(tilejson_in(dir / "d")["range"], json({-5, 70.5}));
  EXPECT_EQ(tilejson_in(dir / "d")["encoding"], "gray16");
  exported(dir / "d.mbtiles", {"--zoom", "0", "--encoding", "gray8", "--field", "slope"});
  EXPECT_THAT(query(dir / "d.mbtiles", "SELECT name, value FROM metadata"),
              testing::IsSupersetOf(Table{{"range", "0,90"}, {"field", "slope"}}));
}

TEST(ExportTrust, ARelativeUrlIsWarnedOfAndCanBeMendedLater) {
  const TempDir dir;
  EXPECT_THAT(run_knoll(export_to(dir / "d", {"--zoom", "0"})).err, HasSubstr("--public-url"));
  const auto mended =
      run_knoll(export_to(dir / "d", {"--zoom", "0", "--public-url", "https://example.org/d"}));
  EXPECT_EQ(mended.err, "");
  exported(dir / "d", {"--zoom", "1"});
  EXPECT_EQ(tilejson_in(dir / "d")["tiles"][0], "https://example.org/d/{z}/{x}/{y}.png");
}

TEST(ExportTrust, ClippingIsWarnedOfWithItsShare) {
  const TempDir dir;
  const auto warnings = [&](const std::string& name, const Arguments& flags) {
    const auto run = run_knoll(export_to(dir / name, flags + Arguments{"--force"}));
    EXPECT_EQ(run.status, 0) << run.err;
    return run.err;
  };
  exported(dir / "floats", job("0") + Arguments{"--format", "f32"});
  const std::string floats = read_bytes(dir / "floats/0/0/0.f32");
  std::vector<float> heights(floats.size() / 4);
  std::memcpy(heights.data(), floats.data(), floats.size());
  std::ranges::sort(heights);
  const std::string lower_quarters = "-9000," + std::to_string(heights[heights.size() * 3 / 4]);
  EXPECT_THAT(warnings("a.mbtiles",
                       job("0") + Arguments{"--encoding", "gray16", "--range", lower_quarters}),
              HasSubstr("25% of the samples are clipped"));

  const auto level = [&](int height) {
    const json file{{"range", {-20000, 100}},
                    {"layers", {{{"type", "constant"}, {"value", height}}}}};
    return Arguments{"--world", dir.write("level.json", file.dump())};
  };
  const Arguments top{"--zoom", "0"};
  EXPECT_EQ(warnings("a.mbtiles", level(100) + top), "");
  EXPECT_THAT(warnings("a.mbtiles", level(-15000) + top + Arguments{"--encoding", "mapbox"}),
              HasSubstr("100% of the samples are clipped to the codes' span, -10000 to"));
  const auto by_world = HasSubstr("100% of the ground is clipped to the world's range");
  EXPECT_THAT(warnings("a.mbtiles", level(101) + top), by_world);
  EXPECT_THAT(warnings("a.mbtiles", level(101) + top + Arguments{"--encoding", "relief"}),
              by_world);
  EXPECT_THAT(warnings("a.f32", level(101) + Arguments{"--samples", "9"}), by_world);
}

TEST(ExportTrust, ACoarseRasterOfAWorldWithRiversSuggestsAFootprint) {
  const TempDir dir;
  // It is all sea, so the work that is warned of is soon done.
  const json file{{"layers", {{{"type", "constant"}, {"value", -50}}, {{"type", "drainage"}}}}};
  const Arguments wide{
      "--world", dir.write("sea.json", file.dump()), "--samples", "200", "--spacing", "1000"};
  EXPECT_THAT(run_knoll(export_to(dir / "a.f32", wide)).err,
              HasSubstr("--footprint 1000 would be"));
  EXPECT_EQ(run_knoll(export_to(dir / "b.f32", wide + Arguments{"--footprint", "1000"})).err, "");
}

}  // namespace
}  // namespace knoll::test

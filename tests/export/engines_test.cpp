// What is exported for game engines: fitted ranges, warnings, and kits.
#include <fmt/format.h>

#include <cstring>
#include <nlohmann/json.hpp>
#include <set>

#include "tests/export/exports.hpp"
#include "tests/formats/decoded_png.hpp"

namespace knoll::test {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;
using testing::HasSubstr;

TEST(EngineExport, WarnsOfFewLevelsAndFitsTheRangeWhenAsked) {
  const TempDir dir;
  const Arguments flags = {"--engine", "unreal", "--samples", "505"};
  EXPECT_THAT(run_knoll(export_to(dir / "a", flags)).err, HasSubstr("--range fit"));
  const test::Run fitted = run_knoll(export_to(dir / "b", flags + Arguments{"--range", "fit"}));
  EXPECT_EQ(fitted.err, "");
  const DecodedPng png = decoded_png(read_bytes(dir / "b.png"));
  std::set<std::uint32_t> codes;
  for (int i = 0; i < 505 * 505; ++i) codes.insert(png.code(i % 505, i / 505));
  EXPECT_TRUE(*codes.begin() < 6000 && *codes.rbegin() > 59000);
  expect_refusal(dir / "c.f32", {"--range", "fit"}, "gray16");
  expect_refusal(dir / "c", {"--zoom", "0", "--range", "fit"}, "for a raster");
  expect_refusal(dir / "c.png", {"--range", "fat"}, "may also be fit");
}

TEST(EngineExport, SaysWhatASizeLosesWhereItLiesAndWhatUnityCannotHold) {
  const TempDir dir;
  const std::string said = exported(dir / "a", {"--engine", "unreal", "--samples", "521",
                                                "--spacing", "16", "--origin", "160,-320"});
  EXPECT_THAT(said, HasSubstr("256 m short to the east and south"));
  EXPECT_THAT(said, HasSubstr("X 419200, Y 371200, Z "));
  exported(dir / "m", {"--engine", "unity", "--samples", "30", "--encoding", "material"});
  const std::string served =
      run_knoll({"get", "/worlds/hills/chunks/0/0.png?size=32&encoding=material"}).out;
  EXPECT_EQ(decoded_png(read_bytes(dir / "m.png")).bytes, decoded_png(served).bytes);
  const Arguments huge = {"--engine",  "unity", "--samples", "33",
                          "--spacing", "4000",  "--range",   "-9000,9000"};
  EXPECT_THAT(run_knoll(export_to(dir / "u.r16", huge)).err,
              AllOf(HasSubstr("18000 m tall"), HasSubstr("128000 m wide"), HasSubstr(".raw")));
}

/// One of a kit's files as numbers, north row first, by what kit.json says of it.
std::vector<double> values_of(const std::string& folder, const json& kit, const json& entry,
                              int channel = 0) {
  const std::string name = entry["file"];
  const std::string bytes = read_bytes(folder + '/' + name);
  const DecodedPng png = name.ends_with(".png") ? decoded_png(bytes) : DecodedPng();
  const int columns = kit["columns"];
  const int rows = kit["rows"];
  const std::string encoding = entry["encoding"];
  const bool is_flipped = entry["first_row"] == "south";
  const std::array<double, 2> range = kit["range"];
  std::vector<double> values;
  for (int i = 0; i < columns * rows; ++i) {
    const int at = (is_flipped ? rows - 1 - i / columns : i / columns) * columns + i % columns;
    if (encoding == "float32") {
      float value = 0;
      std::memcpy(&value, &bytes.at(4 * at), sizeof value);
      values.push_back(value);
    } else if (encoding == "gray16") {
      std::uint16_t code = png.rows > 0 ? png.code(at % columns, at / columns) : 0;
      if (png.rows == 0) std::memcpy(&code, &bytes.at(2 * at), sizeof code);
      values.push_back(range[0] + code * (range[1] - range[0]) / 65535);
    } else {
      values.push_back(png.bytes.at(at * png.pixel_bytes + channel));
    }
  }
  return values;
}

std::set<json> listed(const std::string& text, const std::string& key) {
  const json list = json::parse(text)[key];
  std::set<json> items(list.begin(), list.end());
  EXPECT_EQ(items.size(), list.size()) << "none is there twice";
  return items;
}

TEST(Kit, EveryFileLinesUpWithTheRoutesSampleForSample) {
  const TempDir dir;
  for (const auto& [engine, samples, spacing] :
       {std::tuple{"unity", 65, 8}, {"unreal", 505, 1}, {"godot", 129, 4}}) {
    const std::string folder = dir / engine;
    const test::Run run =
        run_knoll({"export", "--world", "wilds", "--engine", engine, "--kit", "-o", folder,
                   "--samples", std::to_string(samples), "--spacing", std::to_string(spacing),
                   "--origin", std::to_string(-(samples - 1) * spacing) + ",0"});
    ASSERT_EQ(run.status, 0) << run.err;
    const json kit = json::parse(read_bytes(folder + "/kit.json"));
    const std::string query =
        "?size=" + std::to_string(samples - 1) + "&spacing=" + std::to_string(spacing);
    const auto served = [&](const std::string& route, const std::string& more = "") {
      return run_knoll({"get", fmt::format("/worlds/wilds/{}{}{}", route, query, more)}).out;
    };
    const auto expect_field = [&](const std::vector<double>& values, const std::string& field,
                                  double scale, double within) {
      const std::string bytes = served("chunks/-1/0.f32", "&field=" + field);
      ASSERT_EQ(bytes.size(), 4 * values.size());
      double worst = 0;
      for (std::size_t i = 0; i < values.size(); ++i) {
        float value = 0;
        std::memcpy(&value, &bytes[4 * i], sizeof value);
        worst = std::max(worst, std::abs(values[i] - scale * value));
      }
      EXPECT_LE(worst, within) << folder << ' ' << field;
    };
    const std::vector<double> heights = values_of(folder, kit, kit["heights"]);
    expect_field(heights, "height", 1, 0.002);
    EXPECT_NEAR(std::ranges::min(heights), kit["range"][0], 1);
    EXPECT_NEAR(std::ranges::max(heights), kit["range"][1], 1);
    expect_field(values_of(folder, kit, kit["water_level"]), "surface", 1, 0.002);
    expect_field(values_of(folder, kit, kit["water"]), "water", 1, 0);
    std::vector<double> sums(heights.size());
    for (const json& entry : kit["weights"]) {
      for (int channel = 0; channel < std::ssize(entry["materials"]); ++channel) {
        const std::vector<double> weights = values_of(folder, kit, entry, channel);
        const std::string name = entry["materials"][channel];
        if (name == "forest" || name == "taiga") expect_field(weights, "weight." + name, 255, 1);
        std::ranges::transform(sums, weights, sums.begin(), std::plus{});
      }
    }
    EXPECT_EQ(std::ranges::count(sums, 255), std::ssize(sums));
    for (const std::string key : {"objects", "rivers"}) {
      const std::set<json> items =
          listed(read_bytes(folder + '/' + kit[key]["file"].get<std::string>()), key);
      EXPECT_TRUE(!items.empty() && items == listed(served(key + "/-1/0.json"), key)) << key;
      EXPECT_EQ(kit[key]["count"], items.size());
    }
  }
}

TEST(Kit, AFailureLeavesTheEarlierKitAndNamesStayInTheFolder) {
  const TempDir dir;
  const std::string world =
      dir.write("w.json", R"({"layers": [{"type": "perlin"}], "materials": [{"name": "../é/x"}]})");
  const Arguments kit = {"--world", world, "--engine", "unreal", "--kit", "--samples", "505"};
  exported(dir / "k", kit);
  EXPECT_TRUE(fs::exists(dir / "k/weight-0-x.png"));
  const std::string before = read_bytes(dir / "k/kit.json");
  expect_refusal(dir / "k", kit, "--force");
  {
    const FileSizeLimit limit(5000);
    expect_refusal(dir / "k", kit + Arguments{"--force", "--seed", "2"}, "File too large");
  }
  EXPECT_EQ(read_bytes(dir / "k/kit.json"), before);
  EXPECT_EQ(std::distance(fs::directory_iterator(dir / "k"), {}), 6);
  expect_refusal(dir / "n", {"--kit"}, "needs --engine");
  expect_refusal(dir / "n", kit + Arguments{"--field", "slope"}, "--kit");
}

TEST(Kit, ForceLeavesNothingOfTheEarlierKitAndAllElseAlone) {
  const TempDir dir;
  const Arguments kit = {"--kit", "--samples", "33", "--force", "--engine"};
  exported(dir / "k", kit + Arguments{"unity"});
  json index = json::parse(read_bytes(dir / "k/kit.json"));
  index["notes"]["file"] = "../outside.txt";
  dir.write("k/kit.json", index.dump());
  for (const char* name : {"k/mine.txt", "outside.txt"}) dir.write(name, "mine");
  exported(dir / "k", kit + Arguments{"godot"});
  EXPECT_FALSE(fs::exists(dir / "k/heights.raw"));
  for (const char* name : {"k/heights.f32", "k/water.png", "k/mine.txt", "outside.txt"}) {
    EXPECT_TRUE(fs::exists(dir / name)) << name;
  }
}

}  // namespace
}  // namespace knoll::test

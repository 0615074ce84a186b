// Rasters as layers and masks, from files made here by formula.
#include <png.h>

#include <filesystem>
#include <functional>

#include "tests/placed/worlds.hpp"
#include "tests/support/process.hpp"

namespace knoll::test {
namespace {

using Formula = std::function<double(int column, int row)>;

template <class Number>
std::string raw_file(int columns, int rows, const Formula& formula, bool is_big_endian = false) {
  std::string bytes;
  for (int k = 0; k < columns * rows; ++k) {
    const auto number = static_cast<Number>(formula(k % columns, k / columns));
    std::string sample(reinterpret_cast<const char*>(&number), sizeof number);
    if (is_big_endian) std::ranges::reverse(sample);
    bytes += sample;
  }
  return bytes;
}

struct PngKind {
  int color_type;
  int depth = 8;
  int interlace = PNG_INTERLACE_NONE;
};

/// A square of greys. A palette is written in reverse, so that no index is its own grey.
std::string png_file(const PngKind& kind, int side, const Formula& grey,
                     const Formula& alpha = nullptr) {
  std::string file;
  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
  png_infop info = png_create_info_struct(png);
  const auto write = [](png_structp to, png_bytep bytes, std::size_t count) {
    static_cast<std::string*>(png_get_io_ptr(to))->append(reinterpret_cast<char*>(bytes), count);
  };
  png_set_write_fn(png, &file, write, [](png_structp) {});
  png_set_IHDR(png, info, side, side, kind.depth, kind.color_type, kind.interlace, 0, 0);
  png_set_gAMA(png, info, 0.45455);
  const bool has_palette = kind.color_type == PNG_COLOR_TYPE_PALETTE;
  std::array<png_color, 256> palette{};
  for (int k = 0; k < 256; ++k)
    palette[255 - k].red = palette[255 - k].green = palette[255 - k].blue = k;
  if (has_palette) png_set_PLTE(png, info, palette.data(), 256);
  std::vector<std::vector<png_byte>> rows(side);
  std::vector<png_bytep> starts;
  const int channels = png_get_channels(png, info);
  for (int row = 0; row < side; ++row) {
    for (int k = 0; k < side * channels; ++k) {
      const bool is_alpha = channels % 2 == 0 && k % channels == channels - 1;
      const int value = !is_alpha ? static_cast<int>(grey(k / channels, row))
                        : alpha   ? static_cast<int>(alpha(k / channels, row))
                                  : 65535;
      if (kind.depth == 16) rows[row].push_back(value >> 8);
      rows[row].push_back(has_palette ? 255 - value : value);
    }
    starts.push_back(rows[row].data());
  }
  png_set_rows(png, info, starts.data());
  png_write_png(png, info, 0, nullptr);
  png_destroy_write_struct(&png, &info);
  return file;
}

double speckle(int column, int row) { return static_cast<double>(math::mix(column, row) % 256); }

/// A layer or mask whose samples are 10 m wide, with the first one's centre at 5, 5.
std::string raster(const std::string& file, int side, const std::string& more = "") {
  return fmt::format(R"({{"type": "raster", "file": "{}", "bounds": [0, 0, {}, {}]{}}})", file,
                     10 * side, 10 * side, more);
}

Heights expected(int side, const Formula& formula) {
  Heights heights(side * side);
  for (int k = 0; k < side * side; ++k)
    heights[k] = static_cast<float>(formula(k % side, k / side));
  return heights;
}

TEST(Raster, EveryKindOfPictureGivesItsValuesAtTheirCentres) {
  const TempDir folder;
  for (const PngKind kind : {PngKind{PNG_COLOR_TYPE_GRAY},
                             {PNG_COLOR_TYPE_GRAY, 16},
                             {PNG_COLOR_TYPE_GRAY_ALPHA},
                             {PNG_COLOR_TYPE_RGB},
                             {PNG_COLOR_TYPE_RGBA, 16},
                             {PNG_COLOR_TYPE_PALETTE},
                             {PNG_COLOR_TYPE_RGBA, 8, PNG_INTERLACE_ADAM7}}) {
    const int unit = kind.depth == 16 ? 257 : 1;
    folder.write("a.PNG", png_file(kind, 13, [&](int c, int r) { return unit * speckle(c, r); }));
    const Sampled world = beside(folder, raster("a.PNG", 13, R"(, "range": [-100, 410])"));
    const Heights wanted = expected(13, [](int c, int r) { return 2 * speckle(c, r) - 100; });
    EXPECT_LT(largest(difference(world.square(5, 5, 10, 13, 10), wanted)), 1e-4) << kind.color_type;
  }
}

TEST(Raster, FilesWithNoHeaderTakeTheirShapeOrderAndPlaceFromKeysOrNames) {
  const TempDir folder;
  const std::string range = R"(, "range": [0, 65535])";
  folder.write("a.r16", raw_file<std::uint16_t>(8, 8, speckle));
  EXPECT_EQ(beside(folder, raster("a.r16", 8, range)).square(5, 5, 10, 8), expected(8, speckle));
  folder.write("b.raw", raw_file<std::uint16_t>(4, 8, speckle, true));
  const std::string keys = R"(, "size": [4, 8], "big_endian": true, "flip": true)";
  EXPECT_EQ(beside(folder, raster("b.raw", 8, range + keys)).at(30, 15), speckle(1, 6));

  const auto srtm = [](int c, int r) { return c == 4 && r == 4 ? -32768 : speckle(c, r) - 50; };
  folder.write("S34W071.hgt", raw_file<std::int16_t>(11, 11, srtm, true));
  for (const std::string& surface : {std::string(), on_sphere}) {
    const Sampled world = beside(folder, R"({"type": "constant", "value": 777},
        {"type": "raster", "file": "S34W071.hgt", "blend": "replace"})",
                                 surface);
    EXPECT_NEAR(at_lonlat(world, -71, -33), srtm(0, 0), 1e-3);
    EXPECT_NEAR(at_lonlat(world, -70.3, -34), srtm(7, 10), 1e-3);
    EXPECT_EQ(at_lonlat(world, -70.6, -33.4), 777);
    EXPECT_EQ(at_lonlat(world, -69.9, -33.4), 777);
  }
}

TEST(Raster, IsSmoothBetweenCentresAndAveragesAtCoarseFootprints) {
  const TempDir folder;
  const auto bowl = [](double c, double r) { return c * c + 3 * r; };
  folder.write("a.f32", raw_file<float>(16, 16, bowl));
  EXPECT_NEAR(beside(folder, raster("a.f32", 16)).at(62, 87), bowl(5.7, 8.2), 1e-4);

  folder.write("b.f32", raw_file<float>(16, 16, speckle));
  const Heights means = expected(4, [](int c, int r) {
    return mean(expected(4, [&](int i, int j) { return speckle(4 * c + i, 4 * r + j); }));
  });
  EXPECT_EQ(beside(folder, raster("b.f32", 16)).square(20, 20, 40, 4, 40), means);
  folder.write("c.f32", raw_file<float>(13, 13, speckle));
  EXPECT_NEAR(beside(folder, raster("c.f32", 13)).at(9, 9, 1e4), mean(expected(13, speckle)), 1e-3);
}

TEST(Raster, DoesNothingOutsideOrInGapsWhateverItsBlend) {
  const TempDir folder;
  folder.write("a.f32",
               raw_file<float>(40, 40, [](int c, int r) { return c == 20 && r == 20 ? NAN : 50; }));
  const Sampled bare(rolling);
  for (const std::string blend : {"add", "subtract", "multiply", "min", "replace", "distort"}) {
    const Sampled world =
        beside(folder, rolling + ',' + raster("a.f32", 40, R"(, "blend": ")" + blend + '"'));
    EXPECT_EQ(world.at(-0.1, 100), bare.at(-0.1, 100)) << blend;
    EXPECT_EQ(world.at(205, 205), bare.at(205, 205)) << blend;
    EXPECT_NE(world.at(215, 205), bare.at(215, 205)) << blend;
  }
  const Sampled soft = beside(folder, raster("a.f32", 40, R"(, "falloff": 90)"));
  EXPECT_EQ(soft.at(105, 105), 50);
  EXPECT_NEAR(soft.at(45, 105), 25, 1e-3);
  EXPECT_NEAR(soft.at(205 + 30, 205 + 40), 25, 1e-3);
}

TEST(Raster, FadesFromGapsInTrueMetresWhereverItsBoundsPutIt) {
  const TempDir folder;
  folder.write("a.f32", raw_file<float>(360, 180, [](int c, int r) {
                 return c < 30 && r >= 60 && r < 120 ? NAN : 1000;
               }));
  const std::string layer = R"({"type": "raster", "file": "a.f32", "size": [360, 180], )";
  // Its samples are 40 m by 10 m, and the gap ends at x = 1200 and at z = 1200.
  const Sampled oblong =
      beside(folder, layer + R"("bounds": [0, 0, 14400, 1800], "falloff": 400})");
  EXPECT_NEAR(oblong.at(1400, 900), 500, 60);
  EXPECT_NEAR(oblong.at(800, 1400), 500, 1);
  const Sampled globe =
      beside(folder, layer + R"("bounds": [-180, 90, 180, -90], "falloff": 1113195})", on_sphere);
  EXPECT_NEAR(at_lonlat(globe, -145, 0), 500, 5);
  EXPECT_NEAR(at_lonlat(globe, 175, 0), 500, 5);
}

TEST(Raster, AlphaWeighsASketchAndGreysWeighAMask) {
  const TempDir folder;
  const auto fading = [](int c, int) { return 51 * c; };
  folder.write("a.png", png_file(
                            {PNG_COLOR_TYPE_RGBA}, 6, [](int, int) { return 255; }, fading));
  const Sampled painted = beside(folder, raster("a.png", 6, R"(, "range": [0, 100])"));
  folder.write("b.png", png_file({PNG_COLOR_TYPE_GRAY}, 6, fading));
  const auto masked = [&](const std::string& more) {
    return beside(folder, R"({"type": "constant", "value": 100, "mask": [)" +
                              raster("b.png", 6, more) + "]}");
  };
  const Heights ramp = expected(6, [](int c, int) { return 20 * c; });
  EXPECT_LT(largest(difference(painted.square(5, 5, 10, 6), ramp)), 1e-4);
  EXPECT_LT(largest(difference(masked("").square(5, 5, 10, 6), ramp)), 1e-4);
  const Sampled dark = masked(R"(, "max": 0.5)");
  EXPECT_EQ((Heights{dark.at(-5, 5), dark.at(25, 5), dark.at(35, 5)}), (Heights{0, 100, 0}));
  EXPECT_EQ(masked(R"(, "invert": true)").at(1e6, 0), 100);
}

TEST(Raster, AnEightBitSketchHasSlopesWithoutTerracesAndKeepsItsCliffs) {
  const TempDir folder;
  // The cone falls by a level in six samples, and a block stands on one corner.
  const auto sketch = [](int c, int r) {
    return c < 12 && r < 12 ? 200 : std::round(40 - std::hypot(c - 64, r - 64) / 6);
  };
  folder.write("a.png", png_file({PNG_COLOR_TYPE_RGB}, 128, sketch));
  const Sampled world = beside(folder, raster("a.png", 128, R"(, "range": [0, 255])"));
  EXPECT_LE(largest(difference(world.square(5, 5, 10, 128), expected(128, sketch))), 0.5001);
  EXPECT_NEAR(world.at(115, 115), 200, 1e-3);
  for (const double angle : {0.0, 0.4, 0.785, 2.0}) {
    for (int out_m = 120; out_m < 520; out_m += 3) {
      const auto at = [&](int m) {
        return world.at(645 + m * std::cos(angle), 645 + m * std::sin(angle));
      };
      ASSERT_NEAR((at(out_m) - at(out_m + 3)) / 3 * 60, 1, 0.25) << angle << ' ' << out_m;
    }
  }
}

TEST(Raster, AWholeGlobeHasNoSeamAndOneHeightAtEachPole) {
  const TempDir folder;
  folder.write("a.f32", raw_file<float>(18, 9, speckle));
  const Sampled globe = beside(folder, R"({"type": "raster", "file": "a.f32", "size": [18, 9],
      "bounds": [-180, 90, 180, -90], "falloff": 1e6})",
                               on_sphere);
  EXPECT_NEAR(at_lonlat(globe, 170, 80), speckle(17, 0), 1e-3);
  EXPECT_NEAR(at_lonlat(globe, 179.9999, 20), at_lonlat(globe, -179.9999, 20), 0.01);
  EXPECT_NEAR(at_lonlat(globe, 0, -89.999), at_lonlat(globe, 130, -89.999), 0.01);
  const Sampled pacific = beside(folder, R"({"type": "raster", "file": "a.f32", "size": [18, 9],
      "bounds": [171, 9, -171, 0]})",
                                 on_sphere);
  EXPECT_NEAR(at_lonlat(pacific, -179.5, 8.5), speckle(9, 0), 1e-3);
  EXPECT_EQ(at_lonlat(pacific, 0, 5), 0);
}

TEST(Raster, KeepsThePromisesOfEveryLayer) {
  const TempDir folder;
  folder.write(
      "N59E000.hgt",
      raw_file<std::int16_t>(
          31, 31, [](int c, int r) { return c < 9 && r < 9 ? -32768 : 4 * speckle(c, r); }, true));
  const std::string layers = R"({"type": "constant", "value": 400},
      {"type": "raster", "file": "N59E000.hgt", "blend": "replace", "falloff": 9000})";
  for (const std::string& surface : {std::string(), on_sphere}) {
    const Sampled world =
        beside(folder, layers,
               surface + R"("materials": [{"name": "a", "mask": [{"type": "slope", "min": 5}]}],)");
    for (const double footprint : {0.0, 12000.0}) {
      EXPECT_EQ(broken_promise(world.terrain(), -1e5, -8.45e6, 15000, footprint), "");
    }
    EXPECT_LT(share_of_wrong_slopes(world, -5000, -8.41e6, 70000), 0.01);
  }
}

TEST(Raster, KnollsOwnExportsReadBackInPlace) {
  const TempDir folder;
  const std::string source = folder.write("source.json", R"({"layers": [)" + rolling + "]}");
  const Heights wanted = Sampled(rolling).square(-300, 700, 20, 33);
  const std::string bounds = R"(, "bounds": [-310, 690, 350, 1350])";
  const std::string greys = bounds + R"(, "range": [0, 1000])";
  struct Case {
    std::string file;
    Arguments flags;
    std::string keys;
    double within_m;
  };
  for (const Case& form : std::vector<Case>{
           {"a.tif", {}, "", 0},
           {"b.tif", {"--flip"}, "", 0},
           {"a.f32", {}, bounds, 0},
           {"a.r16", {"--range", "0,1000"}, greys, 0.008},
           {"a.png", {"--range", "0,1000", "--encoding", "gray16"}, greys, 0.008},
           {"b.png", {"--encoding", "terrarium"}, bounds + R"(, "encoding": "terrarium")", 0.002},
           {"c.png", {"--encoding", "mapbox"}, bounds + R"(, "encoding": "mapbox")", 0.051}}) {
    Arguments arguments = {"export",      "--world", source,      "--origin=-300,700",
                           "--samples",   "33",      "--spacing", "20",
                           "--footprint", "0",       "-o",        folder / form.file};
    arguments.insert(arguments.end(), form.flags.begin(), form.flags.end());
    const test::Run run = run_knoll(arguments);
    ASSERT_EQ(run.status, 0) << run.err;
    const Sampled world =
        beside(folder, R"({"type": "raster", "file": ")" + form.file + '"' + form.keys + "}");
    EXPECT_LE(largest(difference(world.square(-300, 700, 20, 33, 20), wanted)), form.within_m)
        << form.file;
  }
  const std::string whole = read_bytes(folder / "a.tif");
  for (const std::size_t size : {std::size_t{6}, whole.size() / 2, whole.size() - 9}) {
    folder.write("cut.tif", whole.substr(0, size));
    EXPECT_THAT(refusal([&] { beside(folder, R"({"type": "raster", "file": "cut.tif"})"); }),
                HasSubstr("cut.tif: is cut short"))
        << size;
  }
}

TEST(Raster, FaultsNameTheFileTheLineAndTheCause) {
  const TempDir folder;
  const std::string picture = png_file({PNG_COLOR_TYPE_GRAY}, 600, speckle);
  folder.write("a.png", picture);
  folder.write("cut.png", picture.substr(0, picture.size() - 5));
  folder.write("hurt.png", std::string(picture).replace(900, 9, "xxxxxxxxx"));
  folder.write("a.jpg", "\xff\xd8\xff\xe0 JFIF");
  folder.write("empty.tif", "");
  folder.write("a.r16", std::string(30, 'a'));
  folder.write("a.f32", raw_file<float>(2, 2, speckle));
  folder.write("gaps.f32", raw_file<float>(2, 2, [](int, int) { return -3e38; }));
  folder.write("tile.hgt", std::string(18, 'a'));
  const auto fault = [&](const std::string& layer, const std::string& rest = "") {
    return refusal([&] { beside(folder, "\n" + layer, rest); });
  };
  EXPECT_THAT(fault(raster("A.png", 1)),
              HasSubstr("line 2: /layers/0/file: A.png: there is no such file in the world file's "
                        R"(folder; did you mean "a.png"?)"));
  EXPECT_THAT(fault(raster("cut.png", 1)), HasSubstr("is cut short"));
  EXPECT_THAT(fault(raster("hurt.png", 1)), HasSubstr("is a damaged PNG"));
  EXPECT_THAT(fault(raster("a.jpg", 1)), HasSubstr("gdal_translate"));
  EXPECT_THAT(fault(raster("empty.tif", 1)), HasSubstr("is empty"));
  EXPECT_THAT(fault(raster("a.r16", 1)), HasSubstr("or needs `size`"));
  EXPECT_THAT(fault(raster("a.r16", 1, R"(, "size": [4, 4])")), HasSubstr("takes 32"));
  EXPECT_THAT(fault(raster("gaps.f32", 1)), HasSubstr("has no data in any sample"));
  EXPECT_THAT(fault(raster("a.png", 1)), HasSubstr("line 2: /layers/0/range: is required"));
  EXPECT_THAT(fault(raster("a.f32", 1, R"(, "range": [0, 1])")), HasSubstr("holds heights"));
  EXPECT_THAT(fault(raster("a.png", 1, R"(, "encoding": "mapbox")")),
              HasSubstr("leave out `encoding`"));
  EXPECT_THAT(fault(R"({"type": "raster", "file": "a.f32"})"), HasSubstr("bounds: is required"));
  EXPECT_THAT(fault(R"({"type": "raster", "file": "tile.hgt"})"), HasSubstr("N42E001.hgt"));
  const std::string placed = R"({"type": "raster", "file": "a.f32", "bounds": )";
  EXPECT_THAT(fault(placed + "[34, -118, 35, -119]}", on_sphere), HasSubstr("swapped"));
  EXPECT_THAT(fault(placed + "[7, 45, 8, 46]}", on_sphere), HasSubstr("north above south"));
  EXPECT_THAT(refusal([&] { beside(folder, raster("a.png", 1), "", 1 << 20); }),
              HasSubstr("600 x 600 samples would take 2 MiB, over the limit of 1 (max_raster_mb)"));
  // A hole in a file takes no disk, and reading this one would take a terabyte.
  std::filesystem::resize_file(folder / "a.r16", std::uintmax_t{2} * 400'000 * 400'000);
  EXPECT_THAT(fault(raster("a.r16", 1)), HasSubstr("max_raster_mb"));
}

}  // namespace
}  // namespace knoll::test

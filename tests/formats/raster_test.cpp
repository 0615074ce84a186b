#include "formats/raster.hpp"

#include <gtest/gtest.h>
#include <tiffio.h>
#include <unistd.h>

#include <cmath>
#include <cstdio>
#include <map>

#include "params/read.hpp"
#include "tests/formats/decoded_png.hpp"
#include "tests/formats/sample_worlds.hpp"

namespace knoll::formats {
namespace {

using test::decoded_png;
using test::number_at;

class RasterTest : public testing::Test {
 protected:
  Raster raster(const std::string& extension, const std::vector<params::Setting>& settings,
                const grid::Grid& area) const {
    const auto read = params::read_settings(settings, params::object("", raster_params(""), ""));
    return Raster::read(read, world.terrain(), area, find_raster_format(extension), 0);
  }

  std::string file(const std::string& extension, const std::string& encoding = "terrarium",
                   bool south_first = false) const {
    Raster wanted = raster(extension, {{"encoding", encoding}}, area);
    wanted.south_first = south_first;
    return raster_file(world.terrain(), wanted);
  }

  const world::World world = test::rough_world();
  const grid::Grid area = grid::chunk(-2, 3, 40, 500);
};

/// Read by libtiff.
struct Tiff {
  explicit Tiff(const std::string& bytes) {
    std::FILE* file = std::tmpfile();
    std::fwrite(bytes.data(), 1, bytes.size(), file);
    std::fflush(file);
    lseek(fileno(file), 0, SEEK_SET);
    TIFFSetWarningHandler(nullptr);  // it does not know GeoTIFF's tags by name
    TIFF* tiff = TIFFFdOpen(dup(fileno(file)), "test", "r");
    std::vector<float> row(TIFFScanlineSize(tiff) / 4);
    std::uint32_t rows = 0;
    TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &rows);
    for (std::uint32_t y = 0; y < rows && TIFFReadScanline(tiff, row.data(), y) == 1; ++y) {
      heights.insert(heights.end(), row.begin(), row.end());
    }
    for (const ttag_t tag : {33550, 33922, 34264}) {
      std::uint32_t count = 0;
      double* values = nullptr;
      if (TIFFGetField(tiff, tag, &count, &values) == 1) tags[tag].assign(values, values + count);
    }
    TIFFClose(tiff);
    std::fclose(file);
  }

  std::vector<float> heights;
  std::map<ttag_t, std::vector<double>> tags;
};

TEST_F(RasterTest, EveryFormatHasTheSameOrientation) {
  for (const bool flip : {false, true}) {
    const std::string f32 = file("f32", "terrarium", flip);
    const std::string r16 = file("r16", "terrarium", flip);
    const Tiff tif(file("tif", "terrarium", flip));
    const auto terrarium = decoded_png(file("png", "terrarium", flip));
    const auto mapbox = decoded_png(file("png", "mapbox", flip));
    const auto gray16 = decoded_png(file("png", "gray16", flip));
    const auto gray8 = decoded_png(file("png", "gray8", flip));
    const auto material = decoded_png(file("png", "material", flip));
    for (int i = 0; i < 41 * 41; ++i) {
      const int column = i % 41;
      const int row = i / 41;
      const float height =
          test::height_at(world, -40000 + 500 * column, 60000 + 500 * (flip ? 40 - row : row));
      ASSERT_EQ(number_at<float>(f32, 4 * i), height);
      ASSERT_EQ(tif.heights.at(i), height);
      ASSERT_EQ(number_at<std::uint16_t>(r16, 2 * i), gray16.code(column, row));
      ASSERT_NEAR(terrarium.code(column, row) / 256.0 - 32768, height, 0.5 / 256);
      ASSERT_NEAR(mapbox.code(column, row) * 0.1 - 10000, height, 0.05 + 1e-9);
      ASSERT_NEAR(gray16.code(column, row) * 8000.0 / 65535 - 4000, height, 4000.0 / 65535);
      ASSERT_NEAR(gray8.code(column, row) * 8000.0 / 255 - 4000, height, 4000.0 / 255);
      ASSERT_EQ(material.code(column, row), height >= 0 ? 1U : 0U);
    }
  }
}

TEST_F(RasterTest, APointHasOneCodeInEveryChunk) {
  for (const std::string encoding :
       {"terrarium", "mapbox", "gray16", "gray8", "hillshade", "relief", "normal", "material"}) {
    const auto image = [&](const grid::Grid& part) {
      return decoded_png(
          raster_file(world.terrain(), raster("png", {{"encoding", encoding}}, part)));
    };
    const auto large = image(grid::chunk(-1, 0, 64, 300));
    const auto small = image(grid::chunk(-1, 3, 16, 300));
    for (int i = 0; i < 17 * 17; ++i) {
      ASSERT_EQ(small.code(i % 17, i / 17), large.code(48 + i % 17, 48 + i / 17)) << encoding;
    }
  }
}

TEST_F(RasterTest, AGeoTiffPutsEachSampleAtItsPixelsCentre) {
  Tiff upright(file("tif"));
  EXPECT_EQ(upright.tags[33550], (std::vector<double>{500, 500, 0}));
  EXPECT_EQ(upright.tags[33922], (std::vector<double>{0, 0, 0, -40250, -59750, 0}));
  EXPECT_EQ(Tiff(file("tif", "terrarium", true)).tags[34264],
            (std::vector<double>{500, 0, 0, -40250, 0, 500, 0, -80250, 0, 0, 0, 0, 0, 0, 0, 1}));
}

TEST_F(RasterTest, BandsOfAnySizeMakeTheSameFile) {
  for (const std::string& extension : raster_extensions()) {
    Raster wanted = raster(extension, {}, grid::chunk(0, -1, 300, 10));
    wanted.south_first = extension != "png";
    std::string banded;
    const BandWriter write = wanted.format->band_writer(wanted, sink_into(banded));
    for (int first = 0; first < 301; first += 37) {
      write(sample_band(world.terrain(), wanted, first, std::min(37, 301 - first)));
    }
    EXPECT_TRUE(banded == raster_file(world.terrain(), wanted)) << extension;
  }
}

TEST_F(RasterTest, PrecisionRoundsHeightsAndShrinksTheFile) {
  const grid::Grid tile = grid::tile({14, 8000, 8000}, 256);
  const std::string exact = raster_file(world.terrain(), raster("png", {}, tile));
  const std::string rounded =
      raster_file(world.terrain(), raster("png", {{"precision", "1"}}, tile));
  EXPECT_LT(rounded.size(), exact.size() / 2);
  const auto image = decoded_png(rounded);
  for (int i = 0; i < 256; ++i) {
    ASSERT_EQ(image.code(i, i) / 256.0 - 32768,
              std::floor(test::height_at(world, tile.x(i), tile.z(i)) + 0.5));
  }
}

TEST_F(RasterTest, WhatTheSinkThrowsReachesTheCaller) {
  const Sink small = [](std::uint64_t offset, std::string_view bytes) {
    if (offset + bytes.size() > 1000) throw std::length_error("full");
  };
  for (const std::string& extension : raster_extensions()) {
    const Raster wanted = raster(extension, {}, area);
    const Band band = sample_band(world.terrain(), wanted, 0, area.rows);
    EXPECT_THROW(wanted.format->band_writer(wanted, small)(band), std::length_error) << extension;
  }
}

}  // namespace
}  // namespace knoll::formats

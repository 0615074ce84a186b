#include "formats/png.hpp"

#include <gtest/gtest.h>
#include <rapidcheck.h>
#include <zlib.h>

#include <cmath>
#include <random>

#include "formats/deflate.hpp"
#include "formats/height_code.hpp"
#include "math/simd.hpp"
#include "tests/formats/decoded_png.hpp"

namespace knoll::formats {
namespace {

using Bytes = std::vector<std::uint8_t>;
using test::decoded_png;

template <class Property>
void check_seeded(const Property& property) {
  setenv("RC_PARAMS", "seed=1 max_success=150", 0);
  EXPECT_TRUE(rc::check(property));
}

Bytes deflated(const std::vector<Bytes>& pieces) {
  DeflateWriter writer;
  Bytes stream;
  for (const Bytes& piece : pieces) {
    Bytes out(DeflateWriter::bound(piece.size()));
    out.resize(writer.write(piece, &piece == &pieces.back(), out));
    stream.insert(stream.end(), out.begin(), out.end());
  }
  return stream;
}

bool zlib_reads_back(const std::vector<Bytes>& pieces) {
  Bytes whole;
  for (const Bytes& piece : pieces) whole.insert(whole.end(), piece.begin(), piece.end());
  const Bytes stream = deflated(pieces);
  Bytes read(whole.size() + 1);
  uLongf written = read.size();
  uLong consumed = stream.size();
  const int status = uncompress2(read.data(), &written, stream.data(), &consumed);
  read.resize(written);
  return status == Z_OK && consumed == stream.size() && read == whole;
}

/// Runs of zeros between stretches of noise that may be flat or very skewed.
Bytes patchy_bytes(unsigned seed, std::size_t size) {
  std::mt19937 random(seed);
  Bytes bytes;
  while (bytes.size() < size) {
    const std::size_t length = random() % (2U << (random() % 12));
    const unsigned kind = random() % 4;
    for (std::size_t i = 0; i < length; ++i) {
      const std::uint32_t bits = random();
      bytes.push_back(kind == 0   ? 0
                      : kind == 1 ? bits
                      : kind == 2 ? std::countr_zero(bits)
                                  : bits % 3);
    }
  }
  bytes.resize(size);
  return bytes;
}

std::string streamed_png(const Bytes& pixels, int columns, Pixel pixel) {
  const std::size_t row_bytes = columns * bytes_of(pixel);
  std::string file;
  PngWriter writer(columns, static_cast<int>(pixels.size() / row_bytes), pixel, sink_into(file));
  for (std::size_t at = 0; at < pixels.size(); at += row_bytes) {
    std::memcpy(writer.row(), &pixels[at], row_bytes);
    writer.add_row();
  }
  return file;
}

std::uint32_t code_of(float height, const HeightCode& code) {
  Bytes bytes(code.bytes);
  pack_heights({&height, 1}, code, bytes.data());
  return test::DecodedPng{1, 1, code.bytes, bytes}.code(0, 0);
}

TEST(Deflate, ZlibReadsAnyPieces) {
  check_seeded([](unsigned seed) {
    std::vector<Bytes> pieces(*rc::gen::inRange(1, 4));
    for (Bytes& piece : pieces) piece = patchy_bytes(seed++, *rc::gen::inRange(0, 30000));
    RC_ASSERT(zlib_reads_back(pieces));
  });
}

TEST(Deflate, ZlibReadsRunsOfEveryLengthAtEveryAlignment) {
  for (std::size_t length = 0; length < 800; ++length) {
    Bytes bytes(length % 17, 7);
    bytes.resize(bytes.size() + length);
    ASSERT_TRUE(zlib_reads_back({bytes})) << length;
    bytes.push_back(1);
    ASSERT_TRUE(zlib_reads_back({bytes})) << length;
  }
}

TEST(Deflate, LimitsTheLengthOfCodesForFibonacciCounts) {
  Bytes bytes;
  std::size_t count = 1;
  std::size_t next = 2;
  for (std::uint8_t symbol = 1; symbol <= 17; ++symbol) {
    bytes.insert(bytes.end(), count, symbol);
    count = std::exchange(next, next + count);
  }
  EXPECT_TRUE(zlib_reads_back({bytes}));
}

TEST(Deflate, StaysWithinItsBoundWhenTheSampleMisleads) {
  Bytes bytes(600000);
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    bytes[i] = i % 624 < 48 ? 1 + i % 6 : 10 + i % 240;
  }
  EXPECT_GT(deflated({bytes}).size(), bytes.size());
  EXPECT_TRUE(zlib_reads_back({bytes}));
}

TEST(Png, LibpngReadsAnyPixelsAndEveryInstructionSetWritesTheSameBytes) {
  check_seeded([](unsigned seed) {
    const int columns = *rc::gen::inRange(1, 150);
    const auto pixel = static_cast<Pixel>(1 + seed % 4);
    const Bytes pixels = patchy_bytes(seed, columns * bytes_of(pixel) * *rc::gen::inRange(1, 40));
    const std::string streamed = streamed_png(pixels, columns, pixel);
    const std::string picture = picture_png(pixels, columns, pixel);
    RC_ASSERT(decoded_png(streamed).bytes == pixels);
    RC_ASSERT(decoded_png(picture).bytes == pixels);
    for (const std::string& simd : math::available_simd()) {
      math::cap_simd(simd);
      RC_ASSERT(streamed_png(pixels, columns, pixel) == streamed);
      RC_ASSERT(picture_png(pixels, columns, pixel) == picture);
    }
  });
}

TEST(Png, LibpngReadsAFileOfManyBlocks) {
  const Bytes pixels = patchy_bytes(5, 700 * 400 * 3);
  EXPECT_EQ(decoded_png(streamed_png(pixels, 700, Pixel::rgb)).bytes, pixels);
}

TEST(Png, ATrialFindsThatAPictureRepeatsItself) {
  constexpr int side = 256;
  std::mt19937 random(1);
  Bytes pixels(side * side * 3);
  for (std::size_t i = 0; i < pixels.size(); ++i) {
    pixels[i] = i % (side * 3) < 24 ? random() : pixels[i - 24];
  }
  const std::string file = picture_png(pixels, side, Pixel::rgb, Search::after_trial);
  EXPECT_EQ(decoded_png(file).bytes, pixels);
  EXPECT_LT(file.size(), streamed_png(pixels, side, Pixel::rgb).size() / 5);
}

TEST(Png, NoiseThatIsNotSearchedStaysNearZlibsSize) {
  constexpr int side = 256;
  std::mt19937 random(1);
  Bytes pixels(side * side * 3);
  for (std::uint8_t& byte : pixels) byte = random() % 16;
  const std::string file = picture_png(pixels, side, Pixel::rgb, Search::after_trial);
  EXPECT_EQ(decoded_png(file).bytes, pixels);
  Bytes zipped(compressBound(pixels.size()));
  uLongf size = zipped.size();
  ASSERT_EQ(compress(zipped.data(), &size, pixels.data(), pixels.size()), Z_OK);
  EXPECT_LT(file.size(), size * 11 / 10);
}

TEST(Png, HoldsNoChunkThatWouldChangeTheColours) {
  const std::string file = streamed_png(Bytes(12, 9), 2, Pixel::rgb);
  std::string names;
  for (std::size_t at = 8; at < file.size();) {
    names += file.substr(at + 4, 4);
    at += 12 + png_get_uint_32(reinterpret_cast<png_const_bytep>(&file[at]));
  }
  EXPECT_EQ(names, "IHDRIDATIEND");
}

TEST(Png, AFlatSeaTileIsUnderTwoKilobytes) {
  for (const int side : {256, 512}) {
    const std::vector<float> heights(side * side, -3217.3F);
    Bytes pixels(3 * heights.size());
    pack_heights(heights, HeightCode::terrarium(), pixels.data());
    EXPECT_LT(streamed_png(pixels, side, Pixel::rgb).size(), side == 256 ? 1000U : 2000U);
  }
}

TEST(Png, WhatTheSinkThrowsReachesTheCaller) {
  const Sink full = [](std::uint64_t, std::string_view) { throw std::length_error("full"); };
  EXPECT_THROW(PngWriter(1, 1, Pixel::rgb, full), std::length_error);
}

TEST(HeightCode, RoundsToNearestAcrossByteCarries) {
  std::vector<float> heights;
  for (const double carry :
       {-10000 + 25.6, -3446.4, -256.0, -1.0, 0.0, 1.0, 256.0, 3107.2, 8192.0}) {
    for (int step = -150; step <= 150; ++step) heights.push_back(carry + step * 0.0011);
  }
  for (const std::string& simd : math::available_simd()) {
    math::cap_simd(simd);
    test::DecodedPng terrarium{1, 0, 3, Bytes(3 * heights.size())};
    test::DecodedPng mapbox = terrarium;
    pack_heights(heights, HeightCode::terrarium(), terrarium.bytes.data());
    pack_heights(heights, HeightCode::mapbox(), mapbox.bytes.data());
    for (int i = 0; i < std::ssize(heights); ++i) {
      ASSERT_NEAR(terrarium.code(0, i) / 256.0 - 32768, heights[i], 0.5 / 256) << simd;
      ASSERT_NEAR(mapbox.code(0, i) * 0.1 - 10000, heights[i], 0.05 + 1e-9) << simd;
    }
  }
}

TEST(HeightCode, ClampsAndNeverWraps) {
  for (const HeightCode& code : {HeightCode::terrarium(), HeightCode::mapbox(),
                                 HeightCode::gray16({-5, 5}), HeightCode::gray8({0, 1e-320})}) {
    for (const float far : {2e6F, 3e38F}) {
      EXPECT_EQ(code_of(far, code), (1U << (8 * code.bytes)) - 1);
      EXPECT_EQ(code_of(-far, code), 0U);
    }
  }
}

TEST(HeightCode, GreysSpanTheRange) {
  EXPECT_EQ(code_of(-100, HeightCode::gray16({-100, 400})), 0U);
  EXPECT_EQ(code_of(0, HeightCode::gray16({-100, 400})), 13107U);
  EXPECT_EQ(code_of(400, HeightCode::gray16({-100, 400})), 65535U);
  EXPECT_EQ(code_of(0, HeightCode::gray8({-100, 400})), 51U);
}

TEST(HeightCode, PrecisionRoundsToTheNearestMultiple) {
  std::vector<float> heights{-0.74F, -0.76F, 0.24F, 1000.26F};
  round_heights(heights, 0.5);
  EXPECT_EQ(heights, (std::vector<float>{-0.5F, -1, 0, 1000.5F}));
}

}  // namespace
}  // namespace knoll::formats

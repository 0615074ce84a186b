// WebP tiles, served and exported, against the same tiles as PNG.
#include <webp/decode.h>

#include <nlohmann/json.hpp>

#include "tests/export/exports.hpp"
#include "tests/formats/decoded_png.hpp"
#include "tests/support/server.hpp"

namespace knoll::test {
namespace {

using testing::HasSubstr;

/// The mean difference of their colours' parts, out of 255.
double difference(const std::string& webp, const std::string& png) {
  const DecodedPng right = decoded_png(png);
  std::vector<std::uint8_t> rgb(3 * right.columns * right.rows);
  EXPECT_NE(WebPDecodeRGBInto(reinterpret_cast<const std::uint8_t*>(webp.data()), webp.size(),
                              rgb.data(), rgb.size(), 3 * right.columns),
            nullptr);
  double sum = 0;
  for (std::size_t i = 0; i < rgb.size(); ++i) {
    sum += std::abs(rgb[i] - right.bytes[right.pixel_bytes == 3 ? i : i / 3]);
  }
  return sum / rgb.size();
}

class WebP : public testing::Test {
 protected:
  std::string tile(const std::string& ending) const {
    return server.get("/worlds/hills/tiles/11/1030/1020." + ending).body;
  }

  const Server server;
};

TEST_F(WebP, ValuesAreExactAndHeightsAreSmallerThanAsPng) {
  for (const std::string query : {"?encoding=terrarium", "?encoding=mapbox&size=512",
                                  "?precision=1", "?encoding=gray8", "?encoding=material"}) {
    EXPECT_EQ(difference(tile("webp" + query), tile("png" + query)), 0) << query;
    if (query != "?encoding=material") {
      EXPECT_LT(tile("webp" + query).size(), tile("png" + query).size()) << query;
    }
  }
}

TEST_F(WebP, ReliefIsAThirdOfThePngAndQualityTradesSizeForLikeness) {
  const std::string png = tile("png?encoding=relief");
  const std::string usual = tile("webp?encoding=relief");
  const std::string rough = tile("webp?encoding=relief&quality=10");
  EXPECT_LE(usual.size(), png.size() / 3);
  EXPECT_LT(difference(usual, png), 6);
  EXPECT_LT(rough.size(), usual.size());
  EXPECT_GT(difference(rough, png), difference(usual, png));
}

TEST_F(WebP, WhatItCannotHoldIsRefusedAndNeverLinkedTo) {
  EXPECT_THAT(tile("webp?encoding=gray16"), HasSubstr("more bits"));
  EXPECT_THAT(tile("webp?quality=50"), HasSubstr("lossless"));
  EXPECT_THAT(tile("png?encoding=relief&quality=50"), HasSubstr("lossless"));
  EXPECT_FALSE(nlohmann::json::parse(tile("json?encoding=gray16"))["links"].contains("webp"));
  const auto links = nlohmann::json::parse(tile("json?encoding=relief&quality=50"))["links"];
  EXPECT_THAT(links["webp"].get<std::string>(), HasSubstr("quality=50"));
  EXPECT_THAT(links["png"].get<std::string>(), testing::Not(HasSubstr("quality")));
}

TEST_F(WebP, TileJsonAndExportsGiveTheSameTiles) {
  const std::string query = "encoding=relief&quality=50";
  const auto tilejson =
      nlohmann::json::parse(server.get("/worlds/hills/tiles.json?format=webp&" + query).body);
  EXPECT_EQ(tilejson["format"], "webp");
  EXPECT_THAT(tilejson["tiles"][0].get<std::string>(), HasSubstr("{y}.webp?" + query + "&v="));
  const TempDir dir;
  exported(dir / "a.mbtiles", {"--zoom", "11", "--bbox", "1.1,0.6,1.11,0.61", "--format", "webp",
                               "--encoding", "relief", "--quality", "50"});
  EXPECT_TRUE(tiles_in(dir / "a.mbtiles").begin()->second == tile("webp?" + query));
}

}  // namespace
}  // namespace knoll::test

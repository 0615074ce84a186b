// Rivers and lakes in pictures.
#include "tests/features/routes.hpp"
#include "tests/formats/decoded_png.hpp"
#include "tests/water/worlds.hpp"

namespace knoll::test {
namespace {

TEST(Relief, ShowsRiversInBlueAndLeavesTheLandGreen) {
  const std::string chunk =
      world_of(R"({"layers": [)" + island + drainage(R"("width": 30)") + "]}") +
      "/chunks/0/0.png?spacing=12&footprint=12";
  const DecodedPng relief = decoded_png(client().get(chunk + "&encoding=relief").body);
  const DecodedPng water = decoded_png(client().get(chunk + "&encoding=gray8&field=water").body);
  std::array<int, 4> all{};
  std::array<int, 4> blue{};
  for (int i = 0; i < 257 * 257; ++i) {
    ++all[water.bytes[i]];
    blue[water.bytes[i]] += relief.bytes[3 * i + 2] > relief.bytes[3 * i + 1] ? 1 : 0;
  }
  EXPECT_GT(all[3], 200);
  EXPECT_GT(blue[3], all[3] * 2 / 3);
  EXPECT_LT(blue[0], all[0] / 20);
}

}  // namespace
}  // namespace knoll::test

#include <gtest/gtest.h>

#include <cmath>
#include <stdexcept>

#include "math/elementary.hpp"
#include "math/hash.hpp"
#include "math/mercator.hpp"
#include "math/simd.hpp"

namespace knoll::math {
namespace {

double between(double low, double high, int index) {
  return low + (high - low) * unit_interval(mix(7, index));
}

TEST(Elementary, AgreesWithTheCLibrary) {
  for (int i = 0; i < 20000; ++i) {
    const double x = between(-20, 20, i);
    const double y = between(-20, 20, -i - 1);
    ASSERT_NEAR(sincos(x).sin, std::sin(x), 1e-14);
    ASSERT_NEAR(sincos(x).cos, std::cos(x), 1e-14);
    ASSERT_NEAR(exp(x * 30) / std::exp(x * 30), 1, 1e-15);
    ASSERT_NEAR(log(std::exp(x)), x, 1e-14);
    ASSERT_NEAR(atan2(y, x), std::atan2(y, x), 2e-15);
  }
}

TEST(Elementary, RightAnglesAreExact) {
  EXPECT_EQ(sincos_degrees(90).cos, 0);
  EXPECT_EQ(sincos_degrees(-90).sin, -1);
  EXPECT_EQ(sincos_degrees(180).sin, 0);
  EXPECT_EQ(sincos_degrees(-180).cos, -1);
  EXPECT_EQ(sincos_degrees(370).sin, sincos_degrees(10).sin);
}

TEST(Mercator, MatchesTheTextbookFormula) {
  for (int degrees = -85; degrees <= 85; ++degrees) {
    const double radians = degrees * pi / 180;
    const double z = -6378137 * std::log(std::tan(pi / 4 + radians / 2));
    EXPECT_NEAR(z_of_latitude(degrees), z, 1e-6);
    EXPECT_NEAR(latitude_of_z(z), degrees, 1e-12);
    EXPECT_NEAR(sincos_latitude(z).cos, std::cos(radians), 1e-14);
  }
  EXPECT_NEAR(z_of_latitude(90), -circumference_m / 2, 1e-5);
}

TEST(Hash, TextIsXxh3) { EXPECT_EQ(hash_text(""), 0x2d06800538d394c2U); }

TEST(Simd, ACapPicksThatInstructionSet) {
  for (const std::string& name : available_simd()) {
    cap_simd(name);
    EXPECT_EQ(simd_name(), name);
  }
  EXPECT_THROW(cap_simd("mmx"), std::invalid_argument);
}

}  // namespace
}  // namespace knoll::math

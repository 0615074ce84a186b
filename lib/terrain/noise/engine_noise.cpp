#include "terrain/noise/engine_noise.hpp"

#include <array>
#include <cmath>
#include <cstdint>

namespace knoll::terrain {
namespace {

/// Ken Perlin's permutation, which all three engines use.
constexpr std::array<std::uint8_t, 256> permutation = {
    151, 160, 137, 91,  90,  15,  131, 13,  201, 95,  96,  53,  194, 233, 7,   225, 140, 36,  103,
    30,  69,  142, 8,   99,  37,  240, 21,  10,  23,  190, 6,   148, 247, 120, 234, 75,  0,   26,
    197, 62,  94,  252, 219, 203, 117, 35,  11,  32,  57,  177, 33,  88,  237, 149, 56,  87,  174,
    20,  125, 136, 171, 168, 68,  175, 74,  165, 71,  134, 139, 48,  27,  166, 77,  146, 158, 231,
    83,  111, 229, 122, 60,  211, 133, 230, 220, 105, 92,  41,  55,  46,  245, 40,  244, 102, 143,
    54,  65,  25,  63,  161, 1,   216, 80,  73,  209, 76,  132, 187, 208, 89,  18,  169, 200, 196,
    135, 130, 116, 188, 159, 86,  164, 100, 109, 198, 173, 186, 3,   64,  52,  217, 226, 250, 124,
    123, 5,   202, 38,  147, 118, 126, 255, 82,  85,  212, 207, 206, 59,  227, 47,  16,  58,  17,
    182, 189, 28,  42,  223, 183, 170, 213, 119, 248, 152, 2,   44,  154, 163, 70,  221, 153, 101,
    155, 167, 43,  172, 9,   129, 22,  39,  253, 19,  98,  108, 110, 79,  113, 224, 232, 178, 185,
    112, 104, 218, 246, 97,  228, 251, 34,  242, 193, 238, 210, 144, 12,  191, 179, 162, 241, 81,
    51,  145, 235, 249, 14,  239, 107, 49,  192, 214, 31,  181, 199, 106, 157, 184, 84,  204, 176,
    115, 121, 50,  45,  127, 4,   150, 254, 138, 236, 205, 93,  222, 114, 67,  29,  24,  72,  243,
    141, 128, 195, 78,  66,  215, 61,  156, 180};

/// Perlin's twelve edge directions, with the four that pad them to sixteen.
constexpr std::array<std::array<std::int8_t, 3>, 16> gradients = {{{1, 1, 0},
                                                                   {-1, 1, 0},
                                                                   {1, -1, 0},
                                                                   {-1, -1, 0},
                                                                   {1, 0, 1},
                                                                   {-1, 0, 1},
                                                                   {1, 0, -1},
                                                                   {-1, 0, -1},
                                                                   {0, 1, 1},
                                                                   {0, -1, 1},
                                                                   {0, 1, -1},
                                                                   {0, -1, -1},
                                                                   {1, 1, 0},
                                                                   {0, -1, 1},
                                                                   {-1, 1, 0},
                                                                   {0, -1, -1}}};

template <class T>
struct Axis {
  unsigned cell = 0;
  T fraction = 0;
  T weight = 0;

  explicit Axis(T x) {
    // Beyond this every number is a multiple of 256, or overflowed on its way to float.
    if (!(std::abs(x) < static_cast<T>(0x1p62))) return;
    const T whole = std::floor(x);
    cell = static_cast<unsigned>(static_cast<std::int64_t>(whole) & 255);
    const T t = fraction = x - whole;
    weight = t * t * t * (t * (t * 6 - 15) + 10);
  }

  /// `at(cell, offset)` for the near and the far side, blended.
  template <class At>
  T blend(const At& at) const {
    const T near = at(cell, fraction);
    return near + weight * (at(cell + 1, fraction - 1) - near);
  }
};

template <class T>
T noise(T x, T y, T z) {
  const Axis<T> x_axis(x);
  const Axis<T> y_axis(y);
  const auto permute = [](unsigned index) -> unsigned { return permutation[index & 255]; };
  return Axis<T>(z).blend([&](unsigned k, T dz) {
    return y_axis.blend([&](unsigned j, T dy) {
      return x_axis.blend([&](unsigned i, T dx) {
        const auto& gradient = gradients[permute(permute(permute(i) + j) + k) & 15];
        return gradient[0] * dx + gradient[1] * dy + gradient[2] * dz;
      });
    });
  });
}

}  // namespace

double improved_noise(double x, double y, double z) { return noise(x, y, z); }

float roblox_noise(double x, double y, double z) {
  return noise(static_cast<float>(x), static_cast<float>(y), static_cast<float>(z));
}

float roblox_wrapped_noise(double x, double y, double z) {
  return roblox_noise(std::fmod(x, 256), std::fmod(y, 256), std::fmod(z, 256));
}

float unity_noise(double x, double y) {
  return (roblox_noise(std::abs(x), std::abs(y), 0) + 0.69F) / 1.483F;
}

}  // namespace knoll::terrain

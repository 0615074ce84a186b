// Billow and ridged noise: Perlin noise folded about zero, upward or downward.
#include <cmath>

#include "terrain/eval/arithmetic.hpp"
#include "terrain/eval/each_point.hpp"
#include "terrain/noise/noise.hpp"

namespace knoll::terrain {
namespace {

/// The mean of 2|n| - 1 for Perlin noise n, measured over 16 million points, in 2D and 3D.
constexpr std::array<float, 2> billow_means = {-0.5155F, -0.5165F};

/// `sign` * (2|n| - 1), where |n| is a hyperbola if the crease is rounded.
void fold(const Field& field, float sign, float rounding) {
  const float square = rounding * rounding;
  const float stretch = 2 / (std::sqrt(1 + square) - rounding);
  Scratch scratch;
  float* slope = scratch.array(field.count);
  each_point(field.count, [=](std::size_t i) {
    const float n = field.value[i];
    const float size = std::sqrt(n * n + square);
    field.value[i] = sign * between((size - rounding) * stretch - 1, -1, 1);
    slope[i] = sign * stretch * n / greater(size, 1e-18F);
  });
  scale_gradient(field, slope);
}

Noise folded(const params::Value& settings, int dims, float sign) {
  const float rounding = settings["rounding"].real();
  Noise noise = perlin_noise(dims);
  noise.sample = [=, perlin = noise.sample](const Octave& octave, const Points& points,
                                            const Field& out) {
    perlin(octave, points, out);
    fold(out, sign, rounding);
  };
  noise.add = nullptr;
  noise.cost += 0.3;
  const Pace plain = *noise.pace;
  noise.pace = {plain.scattered + 0.2, plain.with_gradient + 0.3, plain.on_grid + 0.2};
  noise.is_smooth = rounding > 0;
  noise.mean = sign * billow_means[dims - 2];
  if (rounding > 0) noise.mean.reset();
  return noise;
}

params::Param rounding_key() {
  return params::number("rounding", 0, 1, "Softens the crease. 0 leaves it sharp.")
      .otherwise("0")
      .usually(0, 0.3);
}

}  // namespace

NoiseType billow_type() {
  return {"billow",
          "Rounded hills between creases that join into a network of valleys.",
          {rounding_key()},
          [](const params::Value& settings, int dims) { return folded(settings, dims, 1); }};
}

NoiseType ridged_type() {
  return {"ridged",
          "Winding sharp crests between round hollows.",
          {rounding_key()},
          [](const params::Value& settings, int dims) { return folded(settings, dims, -1); }};
}

}  // namespace knoll::terrain

// Roblox's and Unity's noise as layers. They walk Perlin's table point by point, as the engines do.
#include <cmath>

#include "terrain/noise/engine_noise.hpp"
#include "terrain/noise/noise.hpp"

namespace knoll::terrain {
namespace {

constexpr double table_period = 256;

/// `exact(u, v)` is the engine's result; `smooth(u, v)` is the same in double, for the gradient.
/// `scaled(position, frequency)` multiplies as a script for that engine would.
template <class Exact, class Smooth, class Scaled>
Noise engine_noise(Exact exact, Smooth smooth, Scaled scaled) {
  const auto sample = [=](const Octave& octave, const Points& points, const Field& out) {
    const Coordinates& position = points.coordinates();
    for (std::size_t i = 0; i < out.count; ++i) {
      const double u = scaled(position[0][i], octave.frequency) + octave.offset[0] * table_period;
      const double v = scaled(position[1][i], octave.frequency) + octave.offset[1] * table_period;
      out.value[i] = exact(u, v);
      if (out.axes == 0) continue;
      constexpr double step = 0x1p-12;
      const double here = smooth(u, v);
      out.gradient[0][i] = static_cast<float>((smooth(u + step, v) - here) / step);
      out.gradient[1][i] = static_cast<float>((smooth(u, v + step) - here) / step);
    }
  };
  return {.sample = sample, .bound = 1.2F, .cost = 25, .pace = Pace{20, 70}, .is_smooth = false};
}

Noise make_roblox(const params::Value& settings, int) {
  const double slice = settings["slice"].number();
  const auto noise = settings["wrapped"].flag() ? roblox_wrapped_noise : roblox_noise;
  return engine_noise([=](double u, double v) { return noise(u, v, slice); },
                      [=](double u, double v) { return improved_noise(u, v, slice); },
                      [](double position, double frequency) { return position * frequency; });
}

Noise make_unity(const params::Value&, int) {
  Noise noise = engine_noise(
      unity_noise,
      [](double u, double v) { return improved_noise(std::abs(u), std::abs(v), 0) / 1.483; },
      [](double position, double frequency) {
        return static_cast<float>(position) * static_cast<float>(frequency);
      });
  noise.mean = 0.69F / 1.483F;
  return noise;
}

}  // namespace

NoiseType roblox_type() {
  return {
      "roblox",
      "Roblox's `math.noise(x * frequency, z * frequency, slice)`. Planes only.",
      {params::number("slice", -1e9, 1e9, "The third coordinate, which scripts use as a seed.")
           .otherwise("0")
           .usually(0, 1),
       params::flag("wrapped", "Reduce inputs modulo 256 first, as Luau's precision flag does.")},
      make_roblox,
      NoiseType::Reach::plane};
}

NoiseType unity_type() {
  return {"unity",
          "Unity's `Mathf.PerlinNoise(x * frequency, z * frequency)`, about 0..1. Planes only.",
          {},
          make_unity,
          NoiseType::Reach::plane};
}

}  // namespace knoll::terrain

// One octave of a noise, and the list of noises.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "params/value.hpp"
#include "terrain/eval/effort.hpp"
#include "terrain/eval/points.hpp"

namespace knoll::terrain {

/// Where a lattice lies and what it holds.
struct Octave {
  double frequency = 1;               ///< cells per metre
  std::array<double, 3> offset = {};  ///< in cells, so that no position is special
  std::array<std::uint32_t, 3> keys = {};

  /// With an offset and keys drawn from `seed`.
  static Octave seeded(double frequency, std::uint64_t seed);
};

/// Octaves finer than this many cells a metre always stand at their mean: a double position at
/// 1e9 m no longer resolves them.
inline constexpr double finest_frequency = 1e5;

struct Noise {
  /// Writes the values, and gradients per cell.
  std::function<void(const Octave&, const Points&, const Field& out)> sample;
  /// If set, it adds `amount` times an octave to `sum`, with gradients per metre. That is quicker
  /// than sampling and then adding, and gives the same bits.
  std::function<void(const Octave&, const Points&, float amount, const Field& sum)> add = nullptr;
  std::optional<float> mean = 0;  ///< measured when first needed if absent
  float bound = 1;                ///< no value is further from 0
  double cost = 1;                ///< as Traits::cost
  /// The work that requests are charged for an octave. By default it follows `cost`.
  std::optional<Pace> pace = {};
  double skew = 0;  ///< `sample` takes points with this times their sum added to each coordinate
  double waves_per_cell = 0;  ///< above 0 where `frequency` counts waves rather than cells
  bool is_smooth = true;      ///< the gradient is continuous
  bool has_grid_shortcut = false;
};

struct NoiseType {
  enum class Reach : std::uint8_t {
    anywhere,  ///< planes, spheres and volumes
    surfaces,  ///< planes and spheres
    plane,     ///< an engine's own: planes only, and unshifted at seed 0
  };

  std::string name;
  std::string help;
  std::vector<params::Param> keys;
  Noise (*make)(const params::Value& settings, int dims);
  Reach reach = Reach::anywhere;
};

const std::vector<NoiseType>& noise_types();

/// Null if there is no noise of that name.
const NoiseType* find_noise_type(std::string_view name);

/// The `spread` key of the noises that are made of waves.
inline params::Param spread_key() {
  return params::number("spread", 0, 1, "0 sends every wave along x, and 1 in all directions.")
      .otherwise("1");
}

/// Plain Perlin noise, which warps and the folded noises build on.
Noise perlin_noise(int dims);

}  // namespace knoll::terrain

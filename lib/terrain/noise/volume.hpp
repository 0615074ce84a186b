// Noise through a volume, for voxel densities and ores: the same kernels and fractals as layers.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include "params/value.hpp"

namespace knoll::terrain {

class Fractal;

/// Describes a noise under the key `name`: type (perlin unless given), seed, frequency, amplitude,
/// fractal and the type's own keys.
params::Param volume_noise(std::string name, std::string help);

class VolumeNoise {
 public:
  /// `noise` was read against volume_noise(). Give each use its own `seed`.
  VolumeNoise(const params::Value& noise, std::uint64_t seed);

  /// One value for each (x[i], y[i], z[i]), with every octave.
  void sample(std::span<const double> x, std::span<const double> y, std::span<const double> z,
              std::span<float> out) const;

  /// No value is further from 0 than this.
  double bound() const;
  /// For one point, in the units of Cost.
  double cost() const;

 private:
  std::shared_ptr<const Fractal> fractal_;
};

}  // namespace knoll::terrain

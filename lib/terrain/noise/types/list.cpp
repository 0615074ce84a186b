// The list of noises. A new one is a file in this folder and a name here.
#include <algorithm>

#include "math/hash.hpp"
#include "terrain/noise/noise.hpp"

namespace knoll::terrain {

NoiseType perlin_type(), simplex_type(), value_type(), billow_type(), ridged_type(), gabor_type(),
    phasor_type(), wave_type(), white_type(), voronoi_type(), worley_type(), roblox_type(),
    unity_type();

const std::vector<NoiseType>& noise_types() {
  static const std::vector<NoiseType> types = {
      perlin_type(), simplex_type(), value_type(), billow_type(), ridged_type(),
      gabor_type(),  phasor_type(),  wave_type(),  white_type(),  voronoi_type(),
      worley_type(), roblox_type(),  unity_type()};
  return types;
}

const NoiseType* find_noise_type(std::string_view name) {
  const auto found = std::ranges::find(noise_types(), name, &NoiseType::name);
  return found == noise_types().end() ? nullptr : &*found;
}

Octave Octave::seeded(double frequency, std::uint64_t seed) {
  Octave octave{frequency};
  for (std::uint64_t axis = 0; axis < 3; ++axis) {
    const std::uint64_t hash = math::mix(seed, axis);
    octave.offset[axis] = static_cast<double>(hash >> 32) * 0x1p-32;
    octave.keys[axis] = static_cast<std::uint32_t>(hash);
  }
  return octave;
}

}  // namespace knoll::terrain

#include "terrain/noise/volume.hpp"

#include <algorithm>

#include "math/hash.hpp"
#include "terrain/noise/fractal.hpp"

namespace knoll::terrain {

params::Param volume_noise(std::string name, std::string help) {
  std::vector<params::Param> types;
  for (const NoiseType& type : noise_types()) {
    if (type.reach != NoiseType::Reach::anywhere) continue;
    types.push_back(
        params::object(type.name, params::joined(type.keys, fractal_keys()), type.help));
  }
  return params::variant(std::move(name), std::move(types), std::move(help)).otherwise("perlin");
}

VolumeNoise::VolumeNoise(const params::Value& noise, std::uint64_t seed)
    : fractal_(std::make_shared<const Fractal>(
          *find_noise_type(noise.text), noise, 3,
          math::mix(math::mix(seed, noise["seed"].text), noise.text))) {}

void VolumeNoise::sample(std::span<const double> x, std::span<const double> y,
                         std::span<const double> z, std::span<float> out) const {
  constexpr std::size_t block_points = 256;
  for (std::size_t start = 0; start < out.size(); start += block_points) {
    const std::size_t count = std::min(block_points, out.size() - start);
    Scratch scratch;
    const Points points(scratch, 3, padded(count));
    int axis = 0;
    for (const std::span<const double> from : {x, y, z}) {
      double* to = points.coordinates()[axis++];
      std::fill(std::copy_n(&from[start], count, to), to + points.count(), 0.0);
    }
    const Field field = scratch.field(points.count(), 0);
    fractal_->sample({points, {}}, field);
    std::copy_n(field.value, count, &out[start]);
  }
}

double VolumeNoise::bound() const { return fractal_->bound(); }

double VolumeNoise::cost() const {
  const Traits& traits = fractal_->traits();
  return traits.effort.at({}, traits.cost);
}

}  // namespace knoll::terrain

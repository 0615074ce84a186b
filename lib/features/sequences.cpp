#include "features/sequences.hpp"

#include <algorithm>
#include <cmath>

#include "math/hash.hpp"
#include "terrain/noise/engine_noise.hpp"

namespace knoll::features {

double Signal::at(double value) const {
  double sum = 0;
  double total_amplitude = 0;
  double scale = 1;
  for (int octave = 0; octave <= octaves; ++octave, scale *= 2) {
    sum +=
        terrain::improved_noise((start + value) * (frequency * scale), 0, 0) * (amplitude / scale);
    total_amplitude += amplitude / scale;
  }
  return normalize && total_amplitude != 0 ? sum / total_amplitude : sum;
}

double random_at(std::uint64_t seed, std::int64_t index) {
  return math::unit_interval(math::mix(seed, static_cast<std::uint64_t>(index)));
}

double smooth_random_at(std::uint64_t seed, double position) {
  const double whole = std::floor(position);
  const double t = position - whole;
  const double before = random_at(seed, static_cast<std::int64_t>(whole));
  const double after = random_at(seed, static_cast<std::int64_t>(whole) + 1);
  return std::clamp(before + t * t * t * (t * (t * 6 - 15) + 10) * (after - before), 0.0, 1.0);
}

}  // namespace knoll::features

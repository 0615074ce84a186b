// Numbers along a line, with no world: BeamNG's Perlin signal, and repeatable random numbers.
#pragma once

#include <cstdint>

namespace knoll::features {

/// BeamNG's Perlin Noise flowgraph node, bit for bit. The defaults are the node's.
struct Signal {
  double octaves = 6;  ///< the node adds this many to the first, and drops a fraction
  double amplitude = 128;
  double frequency = 4;
  bool normalize = false;
  double start = 0;

  double at(double value) const;
};

inline constexpr Signal smooth_signal{1, 64, 0.15};
inline constexpr Signal natural_signal{6, 128, 0.5};

/// Evenly spread in [0, 1), and unrelated to the number at any other index.
double random_at(std::uint64_t seed, std::int64_t index);

/// Value noise in [0, 1]: it passes through random_at at each whole position.
double smooth_random_at(std::uint64_t seed, double position);

}  // namespace knoll::features

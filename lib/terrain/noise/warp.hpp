// Domain warping: octaves of Perlin noise that displace the point where a noise is read.
#pragma once

#include <vector>

#include "terrain/eval/node.hpp"
#include "terrain/noise/noise.hpp"

namespace knoll::terrain {

params::Param warp_key();

/// A displacement along each axis, in metres.
using Shift = std::array<Field, 3>;

class Warp {
 public:
  Warp(const params::Value& warp, int dims, std::uint64_t seed, double scale);

  bool is_none() const { return levels_.empty(); }
  const Traits& traits() const { return traits_; }

  /// With gradients along `axes` axes.
  Shift shift(Scratch& scratch, const Block& block, int axes) const;

 private:
  struct Level {
    std::array<Octave, 3> octaves;
    float amplitude_m;
    float size_m;
  };

  void add_level(const Level& level, const Weights& fade, const Points& points, bool follows,
                 const Shift& shift) const;

  Noise perlin_;
  bool is_recursive_;
  std::vector<Level> levels_;
  Traits traits_;
};

}  // namespace knoll::terrain

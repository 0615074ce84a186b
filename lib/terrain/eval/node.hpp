// The one shape that every compiled part of a world has: a function from a block to a field, and
// what is known about it before it runs.
#pragma once

#include <functional>
#include <limits>
#include <vector>

#include "params/value.hpp"
#include "terrain/eval/block.hpp"

namespace knoll::terrain {

class Ground;

/// A look at the ground below, at no finer a footprint than `scale_m`.
struct Read {
  double scale_m = 0;
  bool needs_gradient = false;
};

struct Traits {
  double cost = 0;  ///< a sample, in octaves of 2D Perlin noise, without the ground below
  /// Nothing fades at this footprint, so reading at it is the same as reading at any finer one.
  double whole_at_m = std::numeric_limits<double>::infinity();
  bool is_smooth = true;         ///< the gradient is exact and continuous
  bool suits_grids = true;       ///< on a regular grid it needs no position for each point
  std::vector<Read> reads = {};  ///< what it will ask of Ground::at
  int resamples = 0;             ///< calls of Ground::sample

  /// Becomes the traits of doing both.
  void include(const Traits& other);
};

struct Node {
  /// Writes the value, and the gradient per metre if `out` has room for one.
  std::function<void(const Ground& ground, const Field& out)> run;
  Traits traits;
};

/// What a part of a world is compiled for.
struct Context {
  int dims = 2;  ///< 2 on a plane, 3 on a sphere
  std::uint64_t world_seed = 0;
  bool world_seed_is_zero = false;
  bool below_is_smooth = true;
  int channel = 0;  ///< a distortion compiles its layer once for each axis

  /// From the world's seed, the part's own `seed`, its type and its role.
  std::uint64_t seed_for(const params::Value& part, std::string_view type,
                         std::string_view role) const;
};

}  // namespace knoll::terrain

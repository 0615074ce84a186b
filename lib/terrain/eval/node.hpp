// The one shape that every compiled part of a world has: a function from a block to a field, and
// what is known about it before it runs.
#pragma once

#include <functional>
#include <limits>
#include <memory>
#include <span>
#include <vector>

#include "params/value.hpp"
#include "terrain/eval/block.hpp"
#include "terrain/eval/effort.hpp"
#include "terrain/eval/extent.hpp"

namespace knoll::assets {
class Assets;
}

namespace knoll::terrain {

class Climate;
class Ground;
class Painter;
class Watershed;

/// A look at the ground below, at no finer a footprint than `scale_m`.
struct Read {
  double scale_m = 0;
  bool needs_gradient = false;
};

/// The cold cost of sampling the ground below over an extent.
using CostBelow = std::function<double(const Extent&)>;
/// The cost of what must be made before an extent can be sampled, with nothing at hand.
using Setup = std::function<double(const Extent&, const CostBelow&)>;

struct Traits {
  /// A sample, in octaves of 2D Perlin noise, without the ground below. It decides which worlds are
  /// too costly to accept, so a released value must never grow.
  double cost = 0;
  /// Nothing fades at this footprint, so reading at it is the same as reading at any finer one.
  double whole_at_m = std::numeric_limits<double>::infinity();
  /// The gradient is continuous, and near enough to the true one to steer by. This decides heights:
  /// erosion follows the gradient of smooth ground, and differences of heights on any other. A
  /// released value must never change.
  bool is_smooth = true;
  bool has_gullies = false;  ///< the gradient leaves out how they turn, which is much of the slope
  bool suits_grids = true;   ///< on a regular grid it needs no position for each point
  std::vector<Read> reads = {};  ///< what it will ask of Ground::at
  int resamples = 0;             ///< calls of Ground::sample
  bool reads_waters = false;     ///< it calls Ground::waters, and reads at scale 0
  bool changes_waters = false;   ///< it writes the levels or hillsides of those
  /// The new height depends on the old one alone, so the level of water is mapped as well.
  bool maps_heights = false;
  bool is_sparse = false;  ///< it is 0 in most places, and quick to find so
  /// On a sphere it has no meaning off the surface. This decides heights: a distortion above it
  /// keeps to the surface, where otherwise it moves through the solid noise.
  bool needs_surface = false;
  /// The width of its widest feature. This decides heights: drainage takes its scale from it.
  double widest_m = 0;
  double amplitude_m = 0;  ///< about how far from 0 its value can be
  double drowned_m = 0;    ///< how far the sea has risen into its valleys
  double reach_m = 0;      ///< how far from a point it may read the ground below
  std::vector<Setup> setups = {};
  Effort effort = {};  ///< where requests should be charged other than by `cost`

  /// Becomes the traits of doing both. `maps_heights` and `is_sparse` stay as they are.
  void include(const Traits& other);
};

struct Node {
  /// Writes the value, and the gradient per metre if `out` has room for one.
  std::function<void(const Ground& ground, const Field& out)> run;
  Traits traits;
  /// Set if it makes rivers and lakes, which it writes to Ground::waters when they are wanted.
  std::shared_ptr<const Watershed> watershed = nullptr;
};

/// What a part of a world is compiled for.
struct Context {
  int dims = 2;  ///< 2 on a plane, 3 on a sphere
  std::uint64_t world_seed = 0;
  bool world_seed_is_zero = false;
  double sea_level = 0;
  bool below_is_smooth = true;
  bool below_has_gullies = false;
  bool below_has_rivers = false;
  bool below_needs_surface = false;
  double widest_below_m = 0;
  std::span<const params::Value> layers_below = {};
  const Painter* painter = nullptr;        ///< null until the ground is finished and painted
  int channel = 0;                         ///< a distortion compiles its layer once for each axis
  const assets::Assets* assets = nullptr;  ///< the world's places and rasters
  const Climate* climate = nullptr;        ///< null if the world has none
  std::string climate_json = {};

  /// From the world's seed, the part's own `seed`, its type and its role.
  std::uint64_t seed_for(const params::Value& part, std::string_view type,
                         std::string_view role) const;

  /// Stands for the seed, the climate, the layers below and this layer in the keys of its regions.
  /// What lies above is no part of it, so editing that keeps them.
  std::string region_key(const params::Value& layer) const;
};

}  // namespace knoll::terrain

// A world's rivers as lines: the way water takes from a place, and the reaches in an area.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "terrain/terrain.hpp"

namespace knoll::terrain {

class Visit;

/// x, the level of the water, and z.
using RiverPoint = std::array<double, 3>;

struct Downstream {
  /// From the place itself. The level never rises. On a sphere x runs on past 180 degrees.
  std::vector<RiverPoint> points;
  std::vector<float> flows;  ///< at each point, in cubic metres a second; 0 in a dry valley
  bool ends_at_sea = true;   ///< or else in a lake that has no outlet
};

struct River {
  std::uint64_t id;
  std::vector<RiverPoint> points;  ///< running downstream
  float width_m;
  float flow;
};

/// The rivers of the topmost drainage layer. Layers above it that map heights alone, such as a
/// curve, change their levels; its masks, and distortions above it, are not taken into account.
class Rivers {
 public:
  /// The terrain must outlive it. Throws params::InputError if it has no drainage layer.
  explicit Rivers(const Terrain& terrain);

  /// `start` is a list of one place. Its footprint says how closely to follow the river, though a
  /// long one is followed less closely once it is far from the start.
  Downstream downstream(const Places& start, const Call& call = {}) const;
  Cost downstream_cost(const Places& start) const;

  /// The reaches with at least `min_flow` that touch x0, z0, x1, z1, in order of id.
  std::vector<River> within(const std::array<double, 4>& bounds, double footprint, double min_flow,
                            const Call& call = {}) const;
  Cost within_cost(const std::array<double, 4>& bounds, double footprint) const;

 private:
  /// Changes the levels as the layers above the drainage layer do.
  void carry(const Visit& visit, std::vector<RiverPoint>& points) const;

  const Terrain& terrain_;
  std::size_t index_ = 0;  ///< of the drainage layer's step
  const Watershed* watershed_ = nullptr;
};

}  // namespace knoll::terrain

// A compiled drainage layer: its network, and the ground and water that it gives.
#pragma once

#include "terrain/water/network.hpp"
#include "terrain/water/painting.hpp"

namespace knoll::terrain {

class Watershed {
 public:
  explicit Watershed(Network network) : network_(std::move(network)) {}

  const Network& network() const { return network_; }

  /// The finest level that shows at all at this footprint, or -1 if none does.
  int finest_shown(double footprint_m) const;
  /// The level whose rivers hold the water at this footprint, or -1.
  int watered_level(double footprint_m) const;

  /// The top of the ground or water at one point, as one level has it.
  float surface_at(const Bedrock& bedrock, int level, const Vec& point) const;

  /// Reads the ground at scale 0, and writes the waters if they are wanted.
  void sample(const Ground& ground, const Field& out) const;

 private:
  /// How much of a level shows, from 0 to 1.
  float shown(int level, float sharpness) const;
  Canvas canvas_of(int level, bool with_waters) const;
  void paint_block(const Bedrock& bedrock, const Block& block, const float* ground, float* heights,
                   const Waters& waters) const;
  void paint_level(const Bedrock& bedrock, const Canvas& canvas, int level, int paged_level,
                   std::span<const Spot> spots, std::span<Painted> out) const;
  void find_gradient(const Bedrock& bedrock, const Ground& ground, const Field& out) const;

  Network network_;
};

}  // namespace knoll::terrain

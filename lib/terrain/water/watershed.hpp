// A compiled drainage layer: its network, and the ground and water that it gives.
#pragma once

#include "terrain/water/network.hpp"

namespace knoll::terrain {

class Watershed {
 public:
  Watershed(Network network, bool keeps_detail)
      : network_(std::move(network)), keeps_detail_(keeps_detail) {}

  const Network& network() const { return network_; }

  /// The finest level that shows at all at this footprint, or -1 if none does.
  int finest_shown(double footprint_m) const;
  /// The level whose rivers hold the water at this footprint, or -1.
  int watered_level(double footprint_m) const;

  /// The top of the ground or water at one point, as one level has it.
  float surface_at(const Bedrock& bedrock, int level, const Vec& point) const;

  /// Writes the waters if they are wanted. If it keeps detail it reads the ground at scale 0, and
  /// otherwise it samples the ground itself, for the blocks that have a coast or sea in them.
  void sample(const Ground& ground, const Field& out) const;

 private:
  /// 0 beyond the last level.
  float cell_m(int level) const;
  /// How much of a level shows, from 0 to 1.
  float shown(int level, float sharpness) const;
  Canvas canvas_of(int level, bool with_waters) const;
  void paint_level(const Bedrock& bedrock, const Canvas& canvas, int level,
                   const Sheet& sheet) const;
  /// These three return whether every point was inland, so that the ground below made no
  /// difference.
  bool paint_block(const Bedrock& bedrock, const Block& block, const float* ground, float* heights,
                   const Waters& waters) const;
  bool find_gradient(const Bedrock& bedrock, const Block& block, const Field& below,
                     const Field& out) const;
  bool paint_over(const Bedrock& bedrock, const Ground& ground, const Field& below,
                  const Field& out) const;

  Network network_;
  bool keeps_detail_;
};

}  // namespace knoll::terrain

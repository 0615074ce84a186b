// The line that a river's water takes along a reach, within the valley's floor.
#pragma once

#include "terrain/water/landform.hpp"

namespace knoll::terrain {

/// A river narrower than the footprint over this is not shown.
inline constexpr float faintest_river = 120;

/// The bends of a stream that are too tight for the network's last level.
struct Meanders {
  float amplitude_m = 0;
  float waves = 0;  ///< along the reach
  float phase = 0;  ///< in turns

  static Meanders of(const Reach& reach, const Landform& landform);
};

/// Whether a reach's channel reaches too far to be found among the reaches of a level with this
/// cell. From then on its channel stays as it is, and pages hand it down.
inline bool is_wide(const Reach& reach, const Landform& landform, double cell_m) {
  return landform.half_width_m(reach.foot.flow) > 0.35 * cell_m;
}

inline constexpr float channel_reach_per_footprint = 1.4F;

/// How far from its line a reach's channel and banks can shape the ground. The channel strays up to
/// a quarter of its length from the line, and distances beside it are taken along its slant.
inline float channel_reach_m(const Reach& reach, const Landform& landform, float footprint_m) {
  return 0.25F * reach.length_m + 3.5F * landform.half_width_m(reach.foot.flow) + 5.5F +
         channel_reach_per_footprint * footprint_m;
}

/// Only a wide channel may shape the ground further off than a hillside does.
inline float channel_limit_m(const Reach& reach, const Landform& landform, float cell_m) {
  return is_wide(reach, landform, cell_m) ? 1e9F : static_cast<float>(hillside_reach) * cell_m;
}

/// The level of the water, `share` of the way along.
float water_level(const Reach& reach, const Landform& landform, float share);

/// The middle of the channel, `share` of the way along. It is what paint_channels() follows.
Vec channel_at(const Reach& reach, const Meanders& meanders, double share);

}  // namespace knoll::terrain

// The river of one reach, with all that can be worked out before it is painted.
#pragma once

#include "terrain/water/course.hpp"
#include "terrain/water/stroke.hpp"

namespace knoll::terrain {

/// A river narrower than this share of the footprint on each side is drawn that wide.
inline constexpr float least_half_width = 0.62F;
/// A bank is as wide as this share of half the river, and this much more.
inline constexpr float bank_share = 0.6F;
inline constexpr float least_bank_m = 2.5F;

struct Channel : Line {
  Channel(const Canvas& canvas, const Reach& reach);

  bool shows_at(float footprint_m) const {
    return 2 * faintest_river * widest_half_m >= 0.99F * footprint_m;
  }

  /// It changes no ground further from its line than this, at this footprint or any finer one.
  float reach_m(float footprint_m) const {
    const float shown_m = greater(widest_half_m, least_half_width * footprint_m);
    return 1.01F * (stray_m + slant * (shown_m + bank_share * widest_half_m + least_bank_m));
  }

  Room room;
  Meanders meanders;
  float bound_m;  ///< channel_reach_m() at a footprint of 0
  float limit_m;
  float spring;  ///< the share of the way along at which it gathers enough flow to be wet
  float least_level;
  float widest_half_m;
  float stray_m;  ///< the most that its course can lie from its line
  float slant;    ///< the most that it can run for each metre of its line
  Run half_m;
  Run depth_m;
  Run flow;
  Run level;
  Run floor;
};

/// Cuts the rivers' beds into the hillsides, and fills them. Each stroke is of a Channel.
void paint_channels(const Canvas& canvas, const Picks& picks, const Cluster& cluster);

}  // namespace knoll::terrain

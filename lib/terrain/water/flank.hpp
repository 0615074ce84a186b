// The hillside of one reach, with all that can be worked out before it is painted.
#pragma once

#include "terrain/water/stroke.hpp"

namespace knoll::terrain {

/// What is the same for every flank of one painting.
struct FlankStyle {
  explicit FlankStyle(const Canvas& canvas);

  const Landform& landform;
  float cell_m;
  float per_cell;
  float least_foot_m;
  float least_wet_floor_m = 0;
  float least_dry_floor_m = 0;
  float slope_scale = 1;
};

struct Flank : Line {
  /// What few flanks have. Where none has it, the work for it is skipped.
  enum Feature : std::uint8_t { has_plateau = 1, has_lift = 2, has_lake = 4 };

  Flank(const FlankStyle& style, const Reach& reach);

  unsigned features;
  float pin_square_m;     ///< within the root of this, little else has any weight
  float blunt_square_m;   ///< rounds the point of the valley's V, at the finest level
  float drift_per_metre;  ///< how far downstream the way down meets it, in lengths
  float foot_m;           ///< the width of the curve from its floor into its side
  float foot_square_m;
  float soft_m;  ///< the height over which a slope with no valley is rounded where it ends
  float quarter_per_soft;
  float arch_per_metre;  ///< how much the hillside eases off toward its top
  float rounding;        ///< of its ridges, as a slope
  float gully_slope;     ///< what the `hillside` field is on its floor; 0 if that is wet
  float keep;
  float plateau;
  float rock;
  float lake;
  Run floor;
  Run plain_m;
  Run slope;
  Run gorge_m;
  Run incision;
  Run lean;
  Run ground;
  Run top;  ///< of a plateau, if there is one
  Run lift;
  Run outfall;
};

/// The hillsides, and the lakes among them. Each stroke is of a Flank.
void paint_hillsides(const Canvas& canvas, const Picks& picks, const Cluster& cluster);

}  // namespace knoll::terrain

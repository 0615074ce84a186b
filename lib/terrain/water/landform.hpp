// The laws that give rivers and hillsides their sizes. A river's width and depth follow Moody and
// Troutman (2002). The other constants were tuned against surveyed relief, and so that the mean
// height stays the same from level to level.
#pragma once

#include <algorithm>
#include <cmath>

#include "terrain/eval/each_point.hpp"
#include "terrain/eval/scales.hpp"
#include "terrain/water/reach.hpp"

namespace knoll::terrain {

/// A drainage layer's settings, and what follows from them.
struct Landform {
  float sea_level = 0;  ///< as the valleys were cut; it has risen by `drowned_m` since
  float finest_m = 0;
  float widest_half_m = 0;  ///< a wider river would reach further than a page keeps track of
  float relief = 1;
  float steepest = 0.7F;
  float roundness = 0.5F;
  float variety = 1;
  float lakes = 0.5F;
  float plains = 1;
  float meander = 1;
  float width = 1;
  float least_flow = 0.01F;
  float gorges = 1;
  float drowned_m = 0;
  float deltas = 0;

  /// The least fall of any river, per metre.
  static constexpr float least_fall = 1e-5F;
  /// The gentlest hillside, which keeps even level ground draining.
  static constexpr float least_slope = 2e-4F;

  /// How many cells of usual rain a flow gathers.
  static float cells_drained(float flow, float cell_m) {
    return flow / flow_from(double{cell_m} * cell_m, 800);
  }

  /// The discharge from an area, of whose rain half runs off.
  static float flow_from(double area_m2, float rain_mm) {
    constexpr double seconds_a_year = 3.156e7;
    return static_cast<float>(area_m2 * (0.5e-3 / seconds_a_year) * rain_mm);
  }

  /// The level of the sea today.
  float tide() const { return sea_level + drowned_m; }

  bool is_wet(float flow) const { return flow >= least_flow; }

  float half_width_m(float flow) const {
    return std::min(3.6F * width * std::sqrt(flow), widest_half_m);
  }

  float depth_m(float flow) const {
    const float fourth_root = std::sqrt(std::sqrt(flow * width));
    return 0.1F + 0.4F * fourth_root * std::sqrt(fourth_root);
  }

  /// How far the valley's floor stands above its river.
  float bank_m(float flow) const { return is_wet(flow) ? 0.2F + 0.4F * depth_m(flow) : 0; }

  /// Half the width of the floor of a valley that is made at this cell. Gentle rivers in soft rock
  /// have the widest, unless they run in gorges. In hard rock a large valley is a trough with a
  /// floor, even where it is deep or dry.
  float plain_m(const ReachEnd& end, float fall, float cell_m) const {
    const float is_trough = saturate(0.5F + 1.2F * end.rock);
    const float pinch = 1 + 5 * (1 - is_trough) * end.gorge / finest_m;
    const float room = plains * 22 * gentle_exp(-0.6F * end.rock) / ((1 + 70 * fall) * pinch);
    const float flood = flow_from(double{cell_m} * cell_m, 800 * is_trough);
    return half_width_m(std::max(end.flow, flood)) * (1.5F + room);
  }

  /// The slope that hillsides cannot pass.
  float limit(float rock) const { return steepest * gentle_exp(0.13F * rock); }

  /// How much of a new valley of this cell survives the creep of soil, from 0 to 1. Soft rock and
  /// gentle slopes have fewer small valleys.
  float incision(float slope, float rock, float cell_m) const {
    const float creep_m = 11 * finest_m * gentle_exp(-rock) / (0.5F + 22 * slope * slope);
    return saturate(1.1F * outgrown(creep_m + 1.6F * finest_m, cell_m));
  }

  /// The slope of hillsides once the valleys of a level with this cell have been cut into them.
  /// It stops growing at the limit, and toward the finest level. `vigour` is 1 for a small valley.
  float steepened(float slope, float rock, float cell_m, float vigour) const {
    // Most of the steepening is at the size of a range's main valleys, which gives them long
    // flanks.
    const float is_main = outgrown(30 * finest_m, cell_m) * (1 - outgrown(210 * finest_m, cell_m));
    const float gain = 0.26F * vigour * gentle_exp(0.7F * rock) *
                       outgrown(10 * finest_m * gentle_exp(-0.5F * rock), cell_m) *
                       (1 + 3 * is_main * saturate(0.75F + 0.46F * rock));
    const float share = std::min(slope / limit(rock), 1.0F);
    return slope * (1 + gain * (1 - share * share) / (1 + gain * share));
  }

  /// How far from the floor a gorge's walls reach.
  float gorge_width_m() const { return 3.6F * finest_m; }

  /// Whether a level keeps gorges. At finer ones their walls are plain hillsides.
  bool has_gorges(float cell_m) const { return cell_m > gorge_width_m(); }

  /// The depth of the gorge of a valley that drains a square of side `basin_m`. Rivers cut them
  /// where the land stands high and is not steep already.
  float gorge_m(float above_base_m, float slope, float rock, float basin_m) const {
    const float deepest_m = 1.6F * finest_m;
    const float wanted_m =
        0.65F * gorges * std::max(above_base_m, 0.0F) * gentle_exp(-0.27F * rock);
    return wanted_m * deepest_m / (wanted_m + deepest_m) * outgrown(17 * finest_m, basin_m) *
           (1 - saturate(slope / limit(rock))) * saturate(basin_m / gorge_width_m() - 1);
  }

  /// The rock of a new node differs from that around it by up to this much.
  float rock_step(float cell_m) const {
    return variety * (0.25F + 0.38F * outgrown(8 * finest_m, cell_m));
  }

  /// Near the coast the land may stand no more than this many times as high as the layers below.
  static constexpr float coast_steepness = 4;

  /// Eases a hillside that would pass that limit, or it would be a trench in a flat top.
  float eased_at_coast(const ReachEnd& end, float cell_m) const {
    const float top = sea_level + coast_steepness * (end.ground + end.lift - sea_level);
    const float fitting = std::max((top - end.floor) / cell_m, least_slope);
    return std::max(std::min(end.slope, fitting), end.slope / 2);
  }

  /// How much the layers below must be raised for a river at this height to have land under it.
  float lift_for(const ReachEnd& end) const {
    if (end.level <= sea_level) return end.lift;
    return std::max(end.lift, (sea_level + end.floor) / 2 - end.ground);
  }

  /// Rises from 0 to 1 as a cell grows past a length.
  static float outgrown(float length_m, float cell_m) {
    return cell_m * cell_m / (cell_m * cell_m + length_m * length_m);
  }
};

}  // namespace knoll::terrain

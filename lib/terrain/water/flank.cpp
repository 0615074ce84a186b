#include "terrain/water/flank.hpp"

namespace knoll::terrain {
namespace {

// Lengths here are in cells. All were tuned by eye, for hillsides with no facets or seams.
constexpr float foot_width = 0.11F;  // of the curve from a valley's floor into its side
constexpr float arch = 0.17F;
constexpr float arch_for_rock = 0.08F;  // hard rock takes this much off it
// The ground is pinned to a river, but only drawn toward a dry valley, or that would show as a
// seam.
constexpr float river_pin = 0.04F;
constexpr float dry_pin = 0.26F;
constexpr float old_dry_pin = 0.06F;  // a large dry valley has to keep its floor to drain
constexpr float least_floor = 0.3F;   // half the width of that of a large valley
constexpr float least_dry_floor = 0.1F;
constexpr float river_blunting = 0.02F;
constexpr float dry_blunting = 0.13F;
constexpr float smooth_rounding = 6.2F;  // how much more gradually slopes with no valley are joined

// Finer levels raise ridges more than they sink valleys. A level that is shown allows for that by
// this share, so that the mean height holds as one zooms.
constexpr float ridges_to_come = 0.36F;

}  // namespace

FlankStyle::FlankStyle(const Canvas& canvas)
    : landform(canvas.landform),
      cell_m(canvas.cell_m),
      per_cell(1 / canvas.cell_m),
      least_foot_m(foot_width * cell_m) {
  if (canvas.for_nodes) return;
  // It is wider where it is shown, since a sample stands for its whole footprint.
  least_foot_m += foot_width * lesser(cell_m, 2 * landform.finest_m);
  // A floor narrower than a sample would show as a scratch, and a dry one would not drain.
  least_wet_floor_m = least_floor * lesser(cell_m, 2 * landform.finest_m);
  least_dry_floor_m = greater(least_wet_floor_m, least_dry_floor * cell_m);
  slope_scale += ridges_to_come * Landform::outgrown(3 * landform.finest_m, cell_m);
}

Flank::Flank(const FlankStyle& style, const Reach& reach) : Line(reach) {
  const ReachEnd& head = reach.head;
  const ReachEnd& foot = reach.foot;
  const auto run = [&](float ReachEnd::*member, float scale = 1) {
    return Run{head.*member * scale, (foot.*member - head.*member) * scale};
  };
  const auto mean = [&](float ReachEnd::*member) { return (head.*member + foot.*member) / 2; };
  const auto squared = [&](float cells) { return cells * style.cell_m * (cells * style.cell_m); };
  // Half of all reaches are wet, in no order, so multiplying by this is quicker than a branch.
  const float wet = style.landform.is_wet(foot.flow) ? 1 : 0;
  const auto by_wetness = [wet](float if_wet, float if_dry) {
    return wet * if_wet + (1 - wet) * if_dry;
  };
  const auto generations = static_cast<float>(reach.generations);
  const float size = lesser(generations * (1.0F / 3), 1);
  pin_square_m = squared(by_wetness(river_pin, dry_pin + (old_dry_pin - dry_pin) * size));
  blunt_square_m = squared(by_wetness(river_blunting, dry_blunting));

  // The steepest way down does not meet a falling river squarely, but further downstream.
  const float steepness = mean(&ReachEnd::slope);
  const float fall = greater(head.floor - foot.floor, 0) * per_metre;
  const float felt = lesser(fall, 0.85F * steepness);
  drift_per_metre = felt * per_metre / std::sqrt(steepness * steepness - felt * felt);
  soft_m = 0.15F * style.cell_m * steepness + 1e-3F;
  quarter_per_soft = 0.25F / soft_m;
  rock = mean(&ReachEnd::rock);
  arch_per_metre = (arch - arch_for_rock * between(2 * rock, -1, 3)) * style.per_cell;
  rounding = steepness * (1 + smooth_rounding * (1 - mean(&ReachEnd::incision))) *
             gentle_exp(-0.8F * greater(2 * rock, 0));
  gully_slope = by_wetness(0, greater(fall, steepness * (1 - 0.3F * mean(&ReachEnd::incision))));
  keep = mean(&ReachEnd::keep);
  plateau = mean(&ReachEnd::plateau);
  lake = reach.lake;

  floor = run(&ReachEnd::floor);
  plain_m = run(&ReachEnd::plain_m);
  const float least_plain_m = lesser(0.25F * generations + 0.3F * wet, 1) *
                              by_wetness(style.least_wet_floor_m, style.least_dry_floor_m);
  plain_m.head +=
      least_plain_m * least_plain_m / (least_plain_m + mean(&ReachEnd::plain_m) + 1e-3F);
  foot_m = style.least_foot_m + 0.15F * (plain_m.head + plain_m.change / 2);
  foot_square_m = foot_m * foot_m;
  slope = run(&ReachEnd::slope, style.slope_scale);
  gorge_m = run(&ReachEnd::gorge);
  incision = run(&ReachEnd::incision);
  lean = run(&ReachEnd::lean);
  ground = run(&ReachEnd::ground);
  const float head_top = greater(head.ground, head.floor + head.gorge);
  top = {head_top, greater(foot.ground, foot.floor + foot.gorge) - head_top};
  lift = run(&ReachEnd::lift);
  outfall = run(&ReachEnd::outfall);
  features = (plateau > 0 ? has_plateau : 0) |
             (greater(lift.head, lift.change) > 0 ? has_lift : 0) |
             (lake != no_lake ? has_lake : 0);
}

}  // namespace knoll::terrain

// A hillside rises from every reach, and the ground is close to the lowest of them. It is their
// average, weighted steeply toward the lowest and the nearest. So ridges are rounded, no hillside
// ends in a step, and each river keeps its own level even beside a deeper valley.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "terrain/water/hillsides.cpp"
#include <hwy/foreach_target.h>

#include "terrain/eval/waters.hpp"
#include "terrain/water/stroke-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace knoll::terrain::HWY_NAMESPACE {
namespace {

// Lengths here are in cells. All were tuned by eye, for hillsides with no facets or seams.
constexpr float foot_width = 0.04F;  // of the curve from a valley's floor into its side
constexpr float arch = 0.08F;        // how much a hillside eases off toward its top
constexpr float give_way = 0.7F;     // how much higher a hillside counts at the edge of its reach
constexpr float river_pin = 0.04F;   // within this of a reach, little else has any weight
constexpr float dry_pin = 0.3F;
constexpr float far_nearness = 30;    // below this, weights fall off with distance half as fast
constexpr float smooth_rounding = 8;  // how much more gradually slopes with no valley are joined

/// Close to 2 to the power -x, with no kink, for x from 0 to 60.
HWY_INLINE F halved(F x) {
  const F whole = Floor(x);
  const F part = x - whole;
  const U exponent = hn::ShiftLeft<23>(BitCast(words, ConvertTo(signed_words, 127 - whole)));
  return BitCast(floats, exponent) * ((part * (1.0F / 6) - 2.0F / 3) * part + 1);
}

/// One reach's hillside at the points.
struct Hillside {
  F height;
  F rank;      ///< the height, raised toward the edge of its reach so that it gives way gradually
  F nearness;  ///< 0 beyond its reach
  F floor;
  F t;
};

/// Sums weighted by nearness alone, which vary smoothly.
struct Blend {
  F weight;
  F slope;
  F ground;
  F keep;
  F lift;
  F rock;
  F open_slope;  ///< 0 on valley floors
};

HWY_INLINE Hillside raise(const Canvas& canvas, const Stroke& stroke, const Beside& at, F edge,
                          Blend& sums) {
  const Reach& reach = *stroke.reach;
  const ReachEnd& head = reach.head;
  const ReachEnd& foot = reach.foot;
  const float cell_m = canvas.cell_m;
  const float per_metre = 1 / reach.length_m;
  const F onward = at.u * per_metre;
  const F t = share_of(onward);
  const F v = at.v - curve_of(reach, onward);
  const F past = (onward - t) * reach.length_m;
  const F square_m = past * past + v * v;
  const F plain_m = along(head.plain_m, foot.plain_m, t);
  const F slope = along(head.slope, foot.slope, t);

  // The steepest way down does not meet a falling river squarely, but further downstream.
  const float fall = std::max(head.floor - foot.floor, 0.0F) * per_metre;
  const float sine = std::min(2 * fall / (head.slope + foot.slope), 0.85F);
  const float drift = sine / std::sqrt(1 - sine * sine) * per_metre;
  const F meeting = share_of(onward + at_least(Abs(v) - plain_m, 0) * drift);
  const F short_m = (onward - meeting) * reach.length_m;
  const F run_m = Sqrt(short_m * short_m + v * v);
  const F up_m = at_least(run_m - plain_m, 0);
  const F foot_m = plain_m * 0.15F + cell_m * foot_width;
  const F rise_m = Sqrt(up_m * up_m + foot_m * foot_m) - foot_m + run_m * 0.01F;
  const F floor = along(head.floor, foot.floor, meeting);
  const F arch_m = rise_m * (1 - rise_m * (arch / cell_m));
  F height = floor + slope * arch_m;
  if (std::min(head.incision, foot.incision) < 1) {
    const F smooth =
        along(head.floor, foot.floor, at_most(onward, 1)) + along(head.lean, foot.lean, t) * at.v;
    height = lerp(at_least(smooth, foot.floor), height, along(head.incision, foot.incision, t));
  }

  const F inside = 1 - edge;
  // The ground is pinned to a river, but only drawn toward a dry valley, or that would show as a
  // seam.
  const float blur_m = (canvas.landform.is_wet(foot.flow) ? river_pin : dry_pin) * cell_m;
  const F nearness = inside * inside * ((cell_m * cell_m) / (square_m + blur_m * blur_m));
  const F open = share_of(up_m * (4 / cell_m));
  sums.weight += nearness;
  sums.slope +=
      nearness * slope * ((1 - along(head.incision, foot.incision, t)) * smooth_rounding + 1);
  sums.ground += nearness * along(head.ground, foot.ground, t);
  sums.keep += nearness * along(head.keep, foot.keep, t) * cubic(open);
  sums.lift += nearness * along(head.lift, foot.lift, t);
  if (canvas.for_nodes) {
    sums.rock += nearness * along(head.rock, foot.rock, t);
    sums.open_slope += nearness * slope * open;
  }
  return {height, floor + slope * (arch_m + edge * edge * (give_way * cell_m)), nearness,
          Min(floor, height), t};
}

/// Holds a lake in. Where its reaches give way to others, the ground is raised to just above it.
/// Returns the lake's level where it may be wet, and no_lake elsewhere.
F hold_lake(std::span<const Hillside> hillsides, const Reach* const* reaches, F weight, F& height) {
  F level = splat(no_lake);
  F nearest = splat(0);
  for (std::size_t k = 0; k < hillsides.size(); ++k) {
    if (reaches[k]->lake == no_lake) continue;
    level = IfThenElse(hillsides[k].nearness > nearest, splat(reaches[k]->lake), level);
    nearest = Max(nearest, hillsides[k].nearness);
  }
  F own = splat(0);
  for (std::size_t k = 0; k < hillsides.size(); ++k) {
    own += IfThenElseZero(level == splat(reaches[k]->lake), hillsides[k].nearness);
  }
  const F share = own / weight;
  const F rim = cubic(share_of(1.1F - Abs(share - 0.5F) * 2.6F));
  height += at_least(level + 0.3F - height, 0) * rim;
  return IfThenElse(share > splat(0.5F), level, splat(no_lake));
}

}  // namespace

void paint_hillside_lanes(const Canvas& canvas, std::span<const Stroke> strokes, Brush& brush) {
  const float sea_level = canvas.landform.sea_level;
  const auto radius_m = static_cast<float>(hillside_reach) * canvas.cell_m;
  Scratch scratch;
  auto* hillsides = scratch.array<Hillside>(strokes.size());
  auto* reaches = scratch.array<const Reach*>(strokes.size());
  for (std::size_t i = 0; i < lane_group; i += lanes) {
    std::size_t count = 0;
    bool has_lake = false;
    const F zero = splat(0);
    Blend sums = {zero, zero, zero, zero, zero, zero, zero};
    F lowest = splat(3e9F);
    for (const Stroke& stroke : strokes) {
      const Beside at = beside(stroke, brush, i);
      const F past = at.u - at_most(at_least(at.u, 0), stroke.reach->length_m);
      const F edge = (past * past + at.v * at.v) * (1 / (radius_m * radius_m));
      const auto is_within = edge < splat(1);
      if (AllFalse(floats, is_within)) continue;
      hillsides[count] = raise(canvas, stroke, at, at_most(edge, 1), sums);
      lowest = Min(lowest, IfThenElse(is_within, hillsides[count].rank, lowest));
      has_lake = has_lake || stroke.reach->lake != no_lake;
      reaches[count++] = stroke.reach;
    }
    const F per_weight = 1 / (sums.weight + 1e-20F);
    const F rounding_m =
        sums.slope * per_weight * (canvas.landform.roundness * 0.5F * canvas.cell_m) + 1e-3F;
    const F per_rounding = 1 / rounding_m;
    F total = splat(1e-37F);
    F height = splat(0);
    F floor = splat(0);
    F outfall = splat(0);
    for (std::size_t k = 0; k < count; ++k) {
      const Hillside& hillside = hillsides[k];
      const F excess = at_most(at_least((hillside.rank - lowest) * per_rounding, 0), 40);
      const F weight = hillside.nearness * (hillside.nearness + far_nearness) * halved(excess);
      total += weight;
      height += weight * (hillside.height - lowest);
      floor += weight * (hillside.floor - lowest);
      if (!canvas.with_waters) continue;
      outfall += weight * along(reaches[k]->head.outfall, reaches[k]->foot.outfall, hillside.t);
    }
    const F per_total = 1 / total;
    const F ground = load(&brush.ground[i]);
    const auto is_reached = sums.weight > splat(1e-8F);
    const F rise = at_least((height - floor) * per_total, 0);
    floor = IfThenElse(is_reached, lowest + floor * per_total, ground);

    // Detail that the nodes did not see is added, but it digs no deeper than the valley's floor.
    const F keep = sums.keep * per_weight;
    const F detail = (ground - sums.ground * per_weight) * keep;
    height = floor + IfThenElse(detail < splat(0), rise * rise / (rise - at_most(detail, -1e-9F)),
                                rise + detail);
    // Far from every reach, as on a small island, the ground is left as it is.
    const F support = IfThenElseZero(is_reached, sums.weight / (sums.weight + 0.01F));
    height = lerp(ground, height, support);
    F lake_level = splat(no_lake);
    if (has_lake) lake_level = hold_lake({hillsides, count}, reaches, sums.weight + 0.01F, height);

    // The coast stays where the layers below put it.
    const F lift = sums.lift * per_weight * support;
    const F ashore = ground + lift - sea_level;
    height = Min(height, ground + lift + at_least(ashore, 0) * (Landform::coast_steepness - 1));

    store(height, &brush.height[i]);
    store(sums.open_slope * per_weight * support, &brush.slope[i]);
    store(lerp(splat(1), keep, support), &brush.keep[i]);
    store(lift, &brush.lift[i]);
    store(sums.rock * per_weight * support, &brush.rock[i]);
    store(lerp(splat(sea_level), IfThenElseZero(is_reached, outfall * per_total), support),
          &brush.outfall[i]);
    const auto is_lake = lake_level > splat(no_lake);
    store(IfThenElseZero(is_lake, splat(lake)), &brush.kind[i]);
    store(IfThenElseZero(is_lake, lake_level), &brush.level[i]);
  }
}

}  // namespace knoll::terrain::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace knoll::terrain {

HWY_EXPORT(paint_hillside_lanes);

void paint_hillsides(const Canvas& canvas, std::span<const Stroke> strokes, Brush& brush) {
  HWY_DYNAMIC_DISPATCH(paint_hillside_lanes)(canvas, strokes, brush);
  brush.flow.fill(0);
  brush.cover.fill(0);
}

}  // namespace knoll::terrain
#endif

// Rivers' beds and banks. Every reach lowers the ground to a ceiling and raises it to a bank, and
// the water belongs to the reach whose edge is nearest. None of that depends on their order.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "terrain/water/channels.cpp"
#include <hwy/foreach_target.h>

#include "terrain/eval/waters.hpp"
#include "terrain/water/course.hpp"
#include "terrain/water/stroke-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace knoll::terrain::HWY_NAMESPACE {
namespace {

/// What channel_at() gives.
HWY_INLINE F offset_of(const Reach& reach, const Meanders& meanders, F t) {
  const auto curve_m = [&](const ReachEnd& end) {
    return between(end.heading, -sharpest_heading, sharpest_heading) * reach.length_m;
  };
  F offset_m = curve_of(curve_m(reach.head), curve_m(reach.foot), t);
  if (meanders.amplitude_m > 0) {
    const F turns = t * meanders.waves + meanders.phase;
    const F bends = sine(turns) * 0.72F + sine(turns * 1.73F) * 0.28F;
    offset_m += cubic(share_of(t * (1 - t) * 7)) * bends * meanders.amplitude_m;
  }
  const F taper = Min(t, 1 - t) * 2;
  return Min(Max(offset_m, taper * -reach.room[0]), taper * reach.room[1]);
}

/// The nearest place on a channel's middle line.
struct Nearest {
  F t;
  F distance_m;
};

HWY_INLINE Nearest nearest_on(const Reach& reach, const Meanders& meanders, const Beside& at) {
  constexpr float step = 1.0F / 256;
  const F onward = at.u * (1 / reach.length_m);
  const F t = share_of(onward);
  const F offset_m = offset_of(reach, meanders, t);
  const F ahead = IfThenElse(t < splat(0.5F), splat(step), splat(-step));
  const F heading = (offset_of(reach, meanders, t + ahead) - offset_m) / (ahead * reach.length_m);
  // The channel is taken to run straight on from here, as far as the reach's ends.
  const F past = (onward - t) * reach.length_m;
  const F v = at.v - offset_m;
  const F slide = (past + v * heading) / (heading * heading + 1) * (1 / reach.length_m);
  const F nearest = share_of(t + slide);
  const F moved_m = (nearest - t) * reach.length_m;
  const F u_m = past - moved_m;
  const F v_m = v - moved_m * heading;
  return {nearest, Sqrt(u_m * u_m + v_m * v_m)};
}

}  // namespace

void paint_channel_lanes(const Canvas& canvas, std::span<const Stroke* const> strokes,
                         const Brush& brush) {
  const Landform& landform = canvas.landform;
  const float lowest_film = landform.sea_level + landform.drowned_m + 0.1F;
  Scratch scratch;
  auto* meanders = scratch.array<Meanders>(strokes.size());
  for (std::size_t k = 0; k < strokes.size(); ++k) {
    const bool is_narrow = !is_wide(*strokes[k]->reach, landform, canvas.cell_m);
    meanders[k] =
        canvas.is_finest && is_narrow ? Meanders::of(*strokes[k]->reach, landform) : Meanders{};
  }
  for (std::size_t i = 0; i < lane_group; i += lanes) {
    const F ground = load(brush[Sheet::height] + i);
    const F footprint = load(brush[Sheet::footprint] + i);
    F raised = splat(0);
    F ceiling = splat(3e9F);
    F best = splat(0);
    F level = splat(0);
    F film = splat(0);
    F looseness = splat(0);
    F flow = splat(0);
    F cover = splat(0);
    for (std::size_t k = 0; k < strokes.size(); ++k) {
      const Reach& reach = *strokes[k]->reach;
      const ReachEnd& head = reach.head;
      const ReachEnd& foot = reach.foot;
      const Beside at = beside(*strokes[k], points_of(brush, i));
      const F past = at.u - at_most(at_least(at.u, 0), reach.length_m);
      const F reach_m =
          at_most(footprint * channel_reach_per_footprint + channel_reach_m(reach, landform, 0),
                  channel_limit_m(reach, landform, canvas.cell_m));
      const auto is_reached = past * past + at.v * at.v < reach_m * reach_m;
      if (AllFalse(floats, is_reached)) continue;
      const auto [t, distance_m] = nearest_on(reach, meanders[k], at);
      const F half_m = along(landform.half_width_m(head.flow), landform.half_width_m(foot.flow), t);
      // A river narrower than the footprint is drawn wider and shallower, so that it stays whole.
      const F shown_m = Max(half_m, footprint * 0.62F);
      const F bank_m = half_m * 0.6F + 2.5F;
      if (AllFalse(floats, distance_m - shown_m < bank_m)) continue;
      const F strength =
          share_of((half_m * (2 * faintest_river) - footprint) / (footprint * 3 + 1e-9F));
      const F own_flow = along(head.flow, foot.flow, t);
      const auto is_shown =
          And(And(is_reached, strength > splat(0)), own_flow >= splat(landform.least_flow));
      const F own_level =
          at_least(along(head.level, foot.level, t), std::max(reach.lake, landform.sea_level));
      const F floor = along(head.floor, foot.floor, t);

      const F inland = (distance_m - shown_m) / bank_m;
      const F out = share_of(inland);
      const F across = at_most(distance_m / shown_m, 1);
      const F share = half_m / shown_m;
      const F depth_m = along(landform.depth_m(head.flow), landform.depth_m(foot.flow), t);
      const F wet_m = (depth_m * share + 0.01F) * (1 - across * across);
      // A sample stands for its whole footprint, so a river that fills little of that cuts little
      // of the way down to its true level. It is shown as a film on the ground.
      const F filled = cubic(share_of(share * 1.25F - 0.25F));
      const F film_m =
          Max((ground - own_level) * (1 - filled), at_most(lowest_film - own_level, 0));
      const F bed = own_level + film_m - wet_m;
      // A bank rises steeply to the valley's floor, and then gives way to the hillside.
      const F climb = share_of(inland * 2.5F);
      const F bank = bed + at_least(floor - own_level, 0) * filled * (climb * (2 - climb));
      const F free = cubic(out);
      const auto is_near = And(is_shown, inland < splat(1));
      ceiling = Min(ceiling, IfThenElse(is_near, lerp(bank, Max(ground, bank), free), ceiling));
      const F is_ashore = share_of((floor - own_level) * 10);
      raised = Max(raised, IfThenElseZero(is_near, (bank - ground) * (1 - free) * is_ashore));

      const F within_m = IfThenElseZero(is_shown, shown_m - distance_m + half_m * 1e-3F);
      const auto is_tie = And(within_m == best, own_level + own_flow > level + flow);
      const auto is_in = And(And(is_shown, distance_m < shown_m), Or(within_m > best, is_tie));
      best = IfThenElse(is_in, within_m, best);
      level = IfThenElse(is_in, own_level, level);
      film = IfThenElse(is_in, film_m, film);
      looseness = IfThenElse(is_in, 1 - filled, looseness);
      flow = IfThenElse(is_in, own_flow, flow);
      const F blurred = share_of((shown_m - distance_m) / (footprint * 0.5F + 1e-9F));
      cover = Max(cover, IfThenElseZero(is_shown, blurred * strength * Sqrt(Sqrt(share))));
    }
    const F height = Min(ground + raised, ceiling);
    const F lake_level = load(brush[Sheet::level] + i);
    const F kind = load(brush[Sheet::kind] + i);
    const auto in_lake =
        And(kind > splat(0), And(ground < lake_level, level <= lake_level + 0.01F));
    // A channel at sea level belongs to the sea, and is dry if a later layer lifts it out.
    const auto in_river = AndNot(in_lake, And(best > splat(0), level > splat(landform.sea_level)));
    store(height, brush[Sheet::height] + i);
    store(IfThenElse(in_river, splat(river), kind), brush[Sheet::kind] + i);
    store(IfThenElse(in_river, level + film, lake_level), brush[Sheet::level] + i);
    store(IfThenElseZero(in_river, flow), brush[Sheet::flow] + i);
    store(IfThenElseZero(in_river, cover), brush[Sheet::cover] + i);
    store(looseness, brush[Sheet::looseness] + i);
  }
}

}  // namespace knoll::terrain::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace knoll::terrain {

HWY_EXPORT(paint_channel_lanes);

void paint_channels(const Canvas& canvas, std::span<const Stroke* const> strokes,
                    const Brush& brush) {
  if (!strokes.empty()) HWY_DYNAMIC_DISPATCH(paint_channel_lanes)(canvas, strokes, brush);
}

}  // namespace knoll::terrain
#endif

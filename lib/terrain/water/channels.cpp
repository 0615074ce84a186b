// Rivers' beds and banks. Every reach lowers the ground to a ceiling and raises it to a bank, and
// the water belongs to the reach whose edge is nearest. None of that depends on their order.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "terrain/water/channels.cpp"
#include <hwy/foreach_target.h>

#include "terrain/eval/waters.hpp"
#include "terrain/water/channel.hpp"
#include "terrain/water/stroke-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace knoll::terrain::HWY_NAMESPACE {
namespace {

/// What channel_at() gives.
HWY_INLINE F offset_of(const Channel& channel, F t) {
  const Meanders& meanders = channel.meanders;
  F offset_m = curve_of(channel, t);
  if (meanders.amplitude_m > 0) {
    const F turns = t * meanders.waves + meanders.phase;
    const F bends = sine(turns) * 0.72F + sine(turns * 1.73F) * 0.28F;
    offset_m += cubic(share_of(t * (1 - t) * 7)) * bends * meanders.amplitude_m;
  }
  const F taper = Min(t, 1 - t) * 2;
  return Min(Max(offset_m, taper * -channel.room[0]), taper * channel.room[1]);
}

/// Holds a share of the way along to the part of the reach that has a river.
HWY_INLINE F wet_share(const Channel& channel, F t) {
  return at_most(at_least(t, channel.spring), 1);
}

/// One reach's river at the points. Each stage fills in the next few members.
struct River {
  Beside at;

  F t;  ///< the share of the way along, first beside the point and then nearest to it
  F offset_m;
  F heading;

  F distance_m;  ///< from its middle line
  F half_m;

  F level;
  F bank;  ///< the height of its bed or its bank
  F free;  ///< how far that has given way to the ground; above 1 where it has no say

  const Channel* channel;
};

using Rivers = std::span<River>;

/// A river narrower than the footprint is drawn wider and shallower, so that it stays whole.
HWY_INLINE F shown_half_m(F half_m, F footprint) {
  return Max(half_m, footprint * least_half_width);
}

HWY_INLINE F bank_width_m(F half_m) { return half_m * bank_share + least_bank_m; }

/// Keeps the channels that may reach a point. `room` has a place for each.
HWY_INLINE Rivers find(std::span<const Stroke* const> strokes, const Vector<3>& point,
                       River* room) {
  River* next = room;
  for (const Stroke* stroke : strokes) {
    const Beside at = beside(*stroke, point);
    next->at.u = at.u;
    next->at.v = at.v;
    next->at.square_m = at.square_m;
    next->channel = static_cast<const Channel*>(stroke->line);
    next += AllFalse(floats, at.square_m < splat(stroke->reach_m * stroke->reach_m)) ? 0 : 1;
  }
  return {room, next};
}

/// Finds the nearest place on each middle line. Keeps the rivers whose banks reach a point.
HWY_INLINE Rivers find_nearest(Rivers rivers, F footprint) {
  constexpr float step = 1.0F / 256;
  for (River& river : rivers) {
    const Channel& channel = *river.channel;
    const F t = wet_share(channel, river.at.u * channel.per_metre);
    const F ahead = IfThenElse(t < splat(0.5F), splat(step), splat(-step));
    river.t = t;
    river.offset_m = offset_of(channel, t);
    river.heading = (offset_of(channel, t + ahead) - river.offset_m) / (ahead * channel.length_m);
  }
  River* next = rivers.data();
  for (const River& river : rivers) {
    // The channel is taken to run straight on from here, as far as the reach's ends.
    const Channel& channel = *river.channel;
    const F heading = river.heading;
    const F past = (river.at.u * channel.per_metre - river.t) * channel.length_m;
    const F v = river.at.v - river.offset_m;
    const F slide = (past + v * heading) / (heading * heading + 1) * channel.per_metre;
    const F nearest = wet_share(channel, river.t + slide);
    const F moved_m = (nearest - river.t) * channel.length_m;
    const F u_m = past - moved_m;
    const F v_m = v - moved_m * heading;
    const F distance_m = Sqrt(u_m * u_m + v_m * v_m);
    const F half_m = along(channel.half_m, nearest);
    next->at.square_m = river.at.square_m;
    next->t = nearest;
    next->distance_m = distance_m;
    next->half_m = half_m;
    next->channel = &channel;
    const F inland_m = distance_m - shown_half_m(half_m, footprint);
    next += AllFalse(floats, inland_m < bank_width_m(half_m)) ? 0 : 1;
  }
  return {rivers.data(), next};
}

struct Ceiling {
  F height;
  F level;  ///< of the river that sets it
};

/// Each river cuts down to its bank, and less and less beyond. `ground` has all the banks on it
/// already, so that no cut ends in a step against another river's.
HWY_INLINE Ceiling ceiling_over(Rivers rivers, F ground) {
  Ceiling lowest{splat(3e9F), splat(3e9F)};
  for (const River& near : rivers) {
    const F height = lerp(near.bank, Max(ground, near.bank), near.free);
    const auto is_lower =
        Or(height < lowest.height, And(height == lowest.height, near.level < lowest.level));
    const auto takes_over = And(near.free <= splat(1), is_lower);
    lowest = {IfThenElse(takes_over, height, lowest.height),
              IfThenElse(takes_over, near.level, lowest.level)};
  }
  return lowest;
}

HWY_INLINE void cut(const Landform& landform, Rivers rivers, const Brush& brush, std::size_t i) {
  const float lowest_film = landform.tide() + 0.1F;
  const F ground = load(brush[Sheet::height] + i);
  const F footprint = load(brush[Sheet::footprint] + i);
  const F kind = load(brush[Sheet::kind] + i);
  const F outfall = load(brush[Sheet::outfall] + i);
  F outfall_raised = splat(0);
  F raised = splat(0);
  F best = splat(0);
  F level = splat(0);
  F film = splat(0);
  F own_bed = splat(0);
  F looseness = splat(0);
  F flow = splat(0);
  F cover = splat(0);
  for (River& near : rivers) {
    const Channel& channel = *near.channel;
    const F t = near.t;
    const F distance_m = near.distance_m;
    const F half_m = near.half_m;
    const F shown_m = shown_half_m(half_m, footprint);
    const F reach_m =
        at_most(footprint * channel_reach_per_footprint + channel.bound_m, channel.limit_m);
    const auto is_reached = near.at.square_m < reach_m * reach_m;
    const F strength =
        share_of((half_m * (2 * faintest_river) - footprint) / (footprint * 3 + 1e-9F));
    const F own_flow = at_least(along(channel.flow, t), landform.least_flow);
    const auto is_shown = And(is_reached, strength > splat(0));
    const F own_level = at_least(along(channel.level, t), channel.least_level);
    const F floor = along(channel.floor, t);

    const F inland = (distance_m - shown_m) / bank_width_m(half_m);
    const F out = share_of(inland);
    const F across = at_most(distance_m / shown_m, 1);
    const F share = half_m / shown_m;
    const F wet_m = (along(channel.depth_m, t) * share + 0.01F) * (1 - across * across);
    // A sample stands for its whole footprint, so a river that fills little of that cuts little
    // of the way down to its true level. It is shown as a film on the ground.
    const F filled = cubic(share_of(share * 1.25F - 0.25F));
    const F film_m = Max((ground - own_level) * (1 - filled), at_most(lowest_film - own_level, 0));
    const F bed = own_level + film_m - wet_m;
    // A bank rises steeply to the valley's floor, and then gives way to the hillside.
    const F climb = share_of(inland * 2.5F);
    const F bank = bed + at_least(floor - own_level, 0) * filled * (climb * (2 - climb));
    const F free = cubic(out);
    const auto is_near = And(is_shown, inland < splat(1));
    near.level = own_level;
    near.bank = bank;
    near.free = IfThenElse(is_near, free, splat(2));
    // A river needs no bank under a lake or the sea, but has one wherever it strays from the lake.
    const F clear_m = Max(floor - own_level, own_level - channel.least_level);
    const auto is_astray =
        And(kind == splat(0), splat(channel.least_level) > splat(landform.sea_level));
    const F is_ashore = IfThenElse(is_astray, splat(1), share_of(clear_m * 10));
    raised = Max(raised, IfThenElseZero(is_near, (bank - ground) * (1 - free) * is_ashore));
    // A bank drains to its own river, so later layers that fade toward the water leave it whole.
    outfall_raised =
        Max(outfall_raised, IfThenElseZero(is_near, (own_level - outfall) * (1 - free) * filled));

    const F within_m = IfThenElseZero(is_shown, shown_m - distance_m + half_m * 1e-3F);
    const auto is_tie = And(within_m == best, own_level + own_flow > level + flow);
    const auto is_in = And(And(is_shown, distance_m < shown_m), Or(within_m > best, is_tie));
    best = IfThenElse(is_in, within_m, best);
    level = IfThenElse(is_in, own_level, level);
    film = IfThenElse(is_in, film_m, film);
    own_bed = IfThenElse(is_in, bed, own_bed);
    looseness = IfThenElse(is_in, 1 - filled, looseness);
    flow = IfThenElse(is_in, own_flow, flow);
    const F blurred = share_of((shown_m - distance_m) / (footprint * 0.5F + 1e-9F));
    cover = Max(cover, IfThenElseZero(is_shown, blurred * strength * Sqrt(Sqrt(share))));
  }
  const auto [ceiling, lowest_level] = ceiling_over(rivers, ground + raised);
  const F height = Min(ground + raised, ceiling);
  const F lake_level = load(brush[Sheet::level] + i);
  const auto in_lake = And(kind > splat(0), And(ground < lake_level, level <= lake_level + 0.01F));
  // A channel at sea level belongs to the sea, and is dry if a later layer lifts it out.
  const auto in_river = AndNot(in_lake, And(best > splat(0), level > splat(landform.sea_level)));
  // Where the bank of a lower river has cut its bed away, a river falls with the bed.
  const F fall_m = Min(own_bed - ceiling, level + film - lowest_level);
  store(height, brush[Sheet::height] + i);
  // The same cut in the rim of a lake leaves it dry.
  const auto is_rim =
      And(And(ground >= lake_level, height < lake_level), lowest_level < lake_level - 0.01F);
  store(IfThenElse(in_river, splat(river), IfThenZeroElse(is_rim, kind)), brush[Sheet::kind] + i);
  store(IfThenElse(in_river, level + film - at_least(fall_m, 0), lake_level),
        brush[Sheet::level] + i);
  store(IfThenElseZero(in_river, flow), brush[Sheet::flow] + i);
  store(IfThenElseZero(in_river, cover), brush[Sheet::cover] + i);
  store(outfall + outfall_raised, brush[Sheet::outfall] + i);
  store(looseness, brush[Sheet::looseness] + i);
}

}  // namespace

void paint_channel_lanes(const Canvas& canvas, const Picks& picks, const Cluster& cluster) {
  Scratch scratch;
  auto* room = scratch.array<River>(picks.most());
  for (std::size_t k = 0; k < cluster.brush_count(); ++k) {
    const Brush brush = cluster.brush(k);
    const auto strokes = picks.of(brush);
    for (std::size_t i = 0; i < lane_group && !strokes.empty(); i += lanes) {
      const Rivers rivers =
          find_nearest(find(strokes, points_of(brush, i), room), load(brush[Sheet::footprint] + i));
      if (!rivers.empty()) cut(canvas.landform, rivers, brush, i);
    }
  }
}

}  // namespace knoll::terrain::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace knoll::terrain {

HWY_EXPORT(paint_channel_lanes);

void paint_channels(const Canvas& canvas, const Picks& picks, const Cluster& cluster) {
  HWY_DYNAMIC_DISPATCH(paint_channel_lanes)(canvas, picks, cluster);
}

}  // namespace knoll::terrain
#endif

// A hillside rises from every reach, and the ground is close to the lowest of them. It is their
// average, weighted steeply toward the lowest and the nearest. So ridges are rounded, no hillside
// ends in a step, and each river keeps its own level even beside a deeper valley.
//
// The work is cut into short loops over the reaches, with no branches, because a processor overlaps
// the turns of a short loop and waits through a long one.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "terrain/water/hillsides.cpp"
#include <hwy/foreach_target.h>

#include "terrain/eval/waters.hpp"
#include "terrain/water/flank.hpp"
#include "terrain/water/stroke-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace knoll::terrain::HWY_NAMESPACE {
namespace {

// Lengths here are in cells. All were tuned by eye, for hillsides with no facets or seams.
constexpr float give_way = 0.75F;   // how much higher a hillside counts at the edge of its reach
constexpr float far_nearness = 60;  // below this, weights fall off with distance half as fast
constexpr float faint_nearness = 0.004F;   // below this, the ground below takes over
constexpr float kink_rounding = 0.7F;      // beyond a reach's ends, for each metre from its line
constexpr float rim_width = 0.2F;          // of the curve from a hillside onto a plateau
constexpr float plateau_flatness = 0.88F;  // the share of its slope that a hillside loses there

/// Ground this far above the sea, plus this rise over a cell, is taken to have no coast nearby.
constexpr float shore_m = 8;
constexpr float shore_slope = 0.012F;

/// Close to 2 to the power -12 x, and 0 from x = 1 on.
HWY_INLINE F faded(F x) {
  const F rest = at_least(1 - x, 0);
  const F fourth = (rest * rest) * (rest * rest);
  return fourth * fourth;
}

/// The greater of x and 0. At the finest level, where a kink would show as a crease, it is rounded
/// over `soft` on each side.
template <bool IsFinest>
struct Hinge {
  F soft;
  F quarter_per_soft;

  static HWY_INLINE Hinge over(F soft) { return {soft, IsFinest ? 0.25F / soft : soft}; }

  HWY_INLINE F rounding(F x) const {
    const F within = at_least(soft - Abs(x), 0);
    return within * within * quarter_per_soft;
  }
  HWY_INLINE F operator()(F x) const {
    return IsFinest ? at_least(x, 0) + rounding(x) : at_least(x, 0);
  }
  /// Holds x within 0 and 1 in the same way.
  HWY_INLINE F share(F x) const {
    return IsFinest ? share_of(x) + (rounding(x) - rounding(1 - x)) : share_of(x);
  }
};

/// One reach's hillside at the points. Each stage fills in the next few members.
struct Hillside {
  F onward;  ///< the share of the way along its line, which may be beyond its ends
  F v;       ///< metres to the side of that line
  F edge;    ///< the square of the share of its reach; 1 beyond that

  F nearness;  ///< 0 beyond its reach
  F aside_m;   ///< from its course

  F t;
  F plain_m;
  F meeting;  ///< where the way down meets it
  F rest;     ///< of the way along, for a slope with no valley

  F open;  ///< 0 on the valley's floor
  F rise_m;

  F height;
  F rank;  ///< the height, raised toward the edge of its reach so that it gives way gradually
  F floor;
  F steepness;

  F share;  ///< of the ground, before the shares are made to sum to 1

  const Flank* flank;
};

using Hillsides = std::span<Hillside>;

constexpr std::size_t vectors_a_brush = lane_group / lanes;

/// Gives each vector of a brush the flanks that reach one of its points. Each list must start where
/// there is room for every stroke.
HWY_INLINE void find(const Canvas& canvas, std::span<const Stroke* const> strokes,
                     const Brush& brush, std::array<Hillside*, vectors_a_brush>& ends) {
  const auto radius_m = static_cast<float>(hillside_reach) * canvas.cell_m;
  const float per_square_m = 1 / (radius_m * radius_m);
  Vector<3> points[vectors_a_brush]{};  // NOLINT(modernize-avoid-c-arrays)
  for (std::size_t k = 0; k < vectors_a_brush; ++k) points[k] = points_of(brush, k * lanes);
  for (const Stroke* shared : strokes) {
    const auto* flank = static_cast<const Flank*>(shared->line);
    // The compiler can keep a copy in registers, where any store might change the original.
    const Line line = *flank;
    const Stroke stroke{shared->from, 0, &line};
    for (std::size_t k = 0; k < vectors_a_brush; ++k) {
      const Beside at = beside(stroke, points[k]);
      const F edge = at.square_m * per_square_m;
      Hillside*& next = ends[k];
      next->onward = at.u * line.per_metre;
      next->v = at.v;
      next->edge = at_most(edge, 1);
      next->flank = flank;
      next += AllFalse(floats, edge < splat(1)) ? 0 : 1;
    }
  }
}

template <bool IsFinest>
HWY_INLINE void find_ways_down(const Canvas& canvas, Hillsides hillsides) {
  const float cell_m = canvas.cell_m;
  for (Hillside& at : hillsides) {
    const Flank& flank = *at.flank;
    const F v = at.v - curve_of(flank, at.onward);
    const F past_m = (at.onward - share_of(at.onward)) * flank.length_m;
    const F inside = (1 - at.edge) * cell_m;
    at.nearness = inside * inside / (past_m * past_m + flank.pin_square_m + v * v);
    at.aside_m = IsFinest ? Sqrt(v * v + flank.blunt_square_m) : Abs(v);
  }
  for (Hillside& at : hillsides) {
    const Flank& flank = *at.flank;
    const auto hinge = Hinge<IsFinest>::over(at.aside_m * (kink_rounding * flank.per_metre));
    at.t = hinge.share(at.onward);
    at.rest = hinge(1 - at.onward);
    at.plain_m = along(flank.plain_m, at.t);
    const F drift = at_least(at.aside_m - at.plain_m, 0) * flank.drift_per_metre;
    at.meeting = hinge.share(at.onward + drift);
  }
  for (Hillside& at : hillsides) {
    const Flank& flank = *at.flank;
    const F short_m = (at.onward - at.meeting) * flank.length_m;
    const F run_m = Sqrt(short_m * short_m + at.aside_m * at.aside_m);
    const F up_m = at_least(run_m - at.plain_m, 0);
    at.rise_m = Sqrt(up_m * up_m + flank.foot_square_m) + (run_m * 0.01F - flank.foot_m);
    at.open = at_most(up_m * (4 / cell_m), 1);
  }
}

/// Returns the lowest rank.
template <bool IsFinest>
HWY_INLINE F raise(const Canvas& canvas, Hillsides hillsides) {
  const float cell_m = canvas.cell_m;
  // A gorge that is too narrow for this level is drawn wider.
  const float per_wall =
      1 / std::max(canvas.landform.gorge_width_m(), (canvas.for_nodes ? 0.25F : 0.33F) * cell_m);
  const float wall_steepness = (canvas.for_nodes ? 1.0F : 2.0F) * per_wall;
  const bool has_gorges = !IsFinest && canvas.landform.has_gorges(cell_m);
  F lowest = splat(3e9F);
  for (Hillside& at : hillsides) {
    const Flank& flank = *at.flank;
    const F slope = along(flank.slope, at.t);
    const F floor = along(flank.floor, at.meeting);
    F valley = floor + slope * at.rise_m * (1 - at.rise_m * flank.arch_per_metre);
    at.steepness = slope;
    if (has_gorges) {
      const F gorge_m = along(flank.gorge_m, at.meeting);
      const F wall = at_least(1 - at.rise_m * per_wall, 0);
      valley += gorge_m * (1 - wall * wall);
      at.steepness += gorge_m * wall * wall_steepness;
    }
    at.rank = valley + slope * (at.edge * at.edge * (give_way * cell_m));
    lowest = Min(lowest, IfThenElse(at.edge < splat(1), at.rank, lowest));

    // Where no valley has been cut, the ground is a smooth slope through the reach.
    const F smooth_m = along(flank.lean, at.t) * at.v - at.rest * flank.floor.change;
    const auto hinge = Hinge<IsFinest>{splat(flank.soft_m), splat(flank.quarter_per_soft)};
    const F smooth = hinge(smooth_m) + (flank.floor.head + flank.floor.change);
    at.height = lerp(smooth, valley, along(flank.incision, at.t));
    at.floor = Min(floor, at.height);
  }
  return lowest;
}

/// The sum of value(hillside), weighted by nearness alone, which varies smoothly.
template <class Value>
HWY_INLINE F sum_of(Hillsides hillsides, const Value& value) {
  F sum = splat(0);
  for (const Hillside& at : hillsides) sum += at.nearness * value(at);
  return sum;
}

/// Holds lakes in. Where the reaches of one give way to others, or the coast comes so near that no
/// land may stand as high as it, the ground is raised to just above it. `highest` is that limit.
/// The rim and all within it drain to the lake. Returns the level of a lake where it may be wet,
/// and no_lake elsewhere.
F hold_lakes(Hillsides hillsides, F weight, F highest, float sea_level, F& height, F& outfall) {
  const F unheld = height;
  const F beyond = outfall;
  F wet_level = splat(no_lake);
  for (auto first = hillsides.begin(); first != hillsides.end(); ++first) {
    const float level = first->flank->lake;
    const auto is_same = [level](const Hillside& at) { return at.flank->lake == level; };
    if (level == no_lake || std::any_of(hillsides.begin(), first, is_same)) continue;
    F own = splat(0);
    for (const Hillside& at : Hillsides(first, hillsides.end())) {
      if (is_same(at)) own += at.nearness;
    }
    const F room = (highest - sea_level) * (1 / std::max(level - sea_level, 1e-3F));
    const F share = Min(own / weight, Max(room * 0.5F, room * 1.5F - 1));
    const F rim = cubic(share_of(1.1F - Abs(share - 0.5F) * 2.6F));
    height = Max(height, unheld + at_least(level + 0.3F - unheld, 0) * rim);
    outfall = Max(outfall, beyond + (level - beyond) * share_of(share * 2.2F));
    wet_level = IfThenElse(share > splat(0.5F), at_least(wet_level, level), wet_level);
  }
  return wet_level;
}

/// The hillsides as one.
struct Joined {
  F weight;  ///< the sum of their nearness
  F per_weight;
  F rounding;  ///< as a slope
  F ground;    ///< at their nodes
  F floor;
  F rise;  ///< from that floor
  F outfall;
  unsigned features;  ///< that any of them has
};

HWY_INLINE Joined join(const Canvas& canvas, Hillsides hillsides, F lowest) {
  const F zero = splat(0);
  F weight = zero;
  F rounding = zero;
  F ground = zero;
  F spread_m = zero;
  unsigned features = 0;
  for (const Hillside& at : hillsides) {
    features |= at.flank->features;
    weight += at.nearness;
    rounding += at.nearness * at.flank->rounding;
    ground += at.nearness * along(at.flank->ground, at.t);
    spread_m += at.nearness * (at.rank - lowest);
  }
  const F per_weight = 1 / (weight + 1e-20F);
  rounding = rounding * per_weight;
  // The lowest hillside may be at the edge of its reach. The nearer that it is to that, the less it
  // counts as being below the mean, so that the ground has no step where it ends.
  const F mean = lowest + spread_m * per_weight;
  spread_m = zero;
  for (const Hillside& at : hillsides) {
    const F square = at.edge * at.edge;
    spread_m = Max(spread_m, (1 - square * square) * (mean - at.rank));
  }
  lowest = mean - spread_m;
  // A low plain would undercut a high valley beside it, and leave a cliff. So hillsides that lie
  // further apart than their slopes can explain are joined more gradually.
  const F round_m = rounding * (canvas.landform.roundness * 0.6F * canvas.cell_m);
  const F step_m = at_least(spread_m - round_m * 1.2F, 0);
  const F per_rounding = (1.0F / 12) / (round_m + step_m * 0.9F + 1e-3F);
  F total = splat(1e-37F);
  F rise = zero;
  F floor = zero;
  F outfall = zero;
  for (Hillside& at : hillsides) {
    const F share =
        at.nearness * (at.nearness + far_nearness) * faded(Abs(at.rank - lowest) * per_rounding);
    at.share = share;
    total += share;
    rise += share * (at.height - at.floor);
    floor += share * (at.floor - lowest);
    outfall += share * along(at.flank->outfall, at.t);
  }
  const F per_total = 1 / total;
  return {weight,
          per_weight,
          rounding,
          ground * per_weight,
          lowest + floor * per_total,
          rise * per_total,
          outfall * per_total,
          features};
}

/// The gradient of the hillsides, leaving out how they give way to each other.
Vector<3> gradient_of(Hillsides hillsides) {
  Vector<3> sum = Vector<3>::zero();
  F total = splat(1e-37F);
  for (const Hillside& at : hillsides) {
    const Flank& flank = *at.flank;
    const F short_m = (at.onward - at.meeting) * flank.length_m;
    const F per_run = at.steepness * at.open / Sqrt(short_m * short_m + at.v * at.v + 1e-6F);
    const F incision = along(flank.incision, at.t);
    const F onward = lerp(splat(flank.floor.change * flank.per_metre), short_m * per_run, incision);
    const F aside = lerp(along(flank.lean, at.t), at.v * per_run, incision);
    sum = sum + Vector<3>::of([&](int axis) KNOLL_LAMBDA {
            return at.share * (onward * flank.along[axis] + aside * flank.side[axis]);
          });
    total += at.share;
  }
  return sum * (1 / total);
}

/// On a plateau, hillsides turn over a rim and then barely rise. Returns the share of the slope
/// that is left.
HWY_INLINE F level_off(const Canvas& canvas, Hillsides hillsides, Joined& land) {
  const F top =
      sum_of(hillsides, [](const Hillside& at) KNOLL_LAMBDA { return along(at.flank->top, at.t); });
  const F plateau =
      sum_of(hillsides, [](const Hillside& at) KNOLL_LAMBDA { return splat(at.flank->plateau); });
  const F rim_m = land.rounding * (rim_width * canvas.cell_m) + 1e-3F;
  const F top_m = Max(top * land.per_weight - land.floor, rim_m);
  const F turned = share_of((land.rise - top_m) / rim_m * 0.5F + 0.5F);
  const F levelling = plateau * land.per_weight * plateau_flatness;
  land.rise -= levelling * Max(land.rise - top_m, turned * turned * rim_m);
  return 1 - levelling * turned;
}

template <bool IsFinest>
HWY_INLINE void paint_lanes(const Canvas& canvas, Hillsides hillsides, const Brush& brush,
                            std::size_t i) {
  const float sea_level = canvas.landform.sea_level;
  const F zero = splat(0);
  find_ways_down<IsFinest>(canvas, hillsides);
  Joined land = join(canvas, hillsides, raise<IsFinest>(canvas, hillsides));
  const auto has = [&](Flank::Feature feature) { return (land.features & feature) != 0; };
  const auto mean_of = [&](const auto& value)
                           KNOLL_LAMBDA { return sum_of(hillsides, value) * land.per_weight; };
  const auto is_reached = land.weight > splat(1e-8F);
  F ground = load(brush[Sheet::ground] + i);
  F inland = zero;
  if (!canvas.keeps_detail) {
    const F ashore = (land.ground - sea_level) * (1 / (shore_slope * canvas.cell_m + shore_m));
    inland = share_of(ashore - 1) * share_of(land.weight * (0.2F / faint_nearness));
    ground = ground * (1 - inland) + land.ground * inland;
  }
  land.floor = IfThenElse(is_reached, land.floor, ground);
  const F unlevelled = has(Flank::has_plateau) ? level_off(canvas, hillsides, land) : splat(1);

  // Detail that the nodes did not see is added, but it digs no deeper than the valley's floor.
  const F keep =
      AllTrue(floats, inland == splat(1)) ? zero : mean_of([](const Hillside& at) KNOLL_LAMBDA {
        return cubic(at.open) * at.flank->keep;
      });
  const F detail = (ground - land.ground) * keep;
  F height = land.floor + IfThenElse(detail < zero,
                                     land.rise * land.rise / (land.rise - at_most(detail, -1e-9F)),
                                     land.rise + detail);
  // Far from every reach, as on a small island, the ground is left as it is.
  const F support = IfThenElseZero(is_reached, land.weight / (land.weight + faint_nearness));
  height = lerp(ground, height, support);

  // The coast stays where the layers below put it.
  const F lift =
      !has(Flank::has_lift) ? zero : support * mean_of([](const Hillside& at) KNOLL_LAMBDA {
                                       return along(at.flank->lift, at.t);
                                     });
  const F ashore = at_least(ground + lift - sea_level, 0);
  const F highest = ground + lift + ashore * (Landform::coast_steepness - 1);
  height = Min(height, highest);
  F outfall = lerp(splat(sea_level), IfThenElseZero(is_reached, land.outfall), support);
  const F lake_level = has(Flank::has_lake) ? hold_lakes(hillsides, land.weight + faint_nearness,
                                                         highest, sea_level, height, outfall)
                                            : splat(no_lake);
  store(height, brush[Sheet::height] + i);
  store(inland, brush[Sheet::inland] + i);
  const auto is_lake = lake_level > splat(no_lake);
  store(IfThenElseZero(is_lake, splat(lake)), brush[Sheet::kind] + i);
  store(IfThenElseZero(is_lake, lake_level), brush[Sheet::level] + i);
  store(zero, brush[Sheet::flow] + i);
  store(zero, brush[Sheet::cover] + i);
  store(outfall, brush[Sheet::outfall] + i);
  if (canvas.for_nodes) {
    const F slope = mean_of([](const Hillside& at) KNOLL_LAMBDA { return at.steepness * at.open; });
    const F rock = mean_of([](const Hillside& at) KNOLL_LAMBDA { return splat(at.flank->rock); });
    store(slope * support * unlevelled, brush[Sheet::slope] + i);
    store(lerp(splat(1), keep, support), brush[Sheet::keep] + i);
    store(lift, brush[Sheet::lift] + i);
    store(rock * support, brush[Sheet::rock] + i);
    const Vector<3> gradient = gradient_of(hillsides) * (support * unlevelled);
    store(gradient[0], brush[Sheet::rise_x] + i);
    store(gradient[1], brush[Sheet::rise_y] + i);
    store(gradient[2], brush[Sheet::rise_z] + i);
  } else if (canvas.with_waters) {
    // A dry gully is part of the hillside that it runs down.
    const F slope = mean_of([](const Hillside& at) KNOLL_LAMBDA {
      return lerp(splat(at.flank->gully_slope), at.steepness, at.open);
    });
    store(slope * support * unlevelled, brush[Sheet::slope] + i);
  }
}

/// What paint_lanes() gives where no hillside reaches, as out at sea.
HWY_INLINE void leave_bare(const Canvas& canvas, const Brush& brush, std::size_t i) {
  store(load(brush[Sheet::ground] + i), brush[Sheet::height] + i);
  store(splat(canvas.landform.sea_level), brush[Sheet::outfall] + i);
  for (const auto layer :
       {Sheet::slope, Sheet::inland, Sheet::kind, Sheet::level, Sheet::flow, Sheet::cover}) {
    store(splat(0), brush[layer] + i);
  }
}

}  // namespace

void paint_hillside_lanes(const Canvas& canvas, const Picks& picks, const Cluster& cluster) {
  Scratch scratch;
  std::array<Hillside*, vectors_a_brush> starts{};
  for (Hillside*& start : starts) start = scratch.array<Hillside>(picks.most());
  for (std::size_t index = 0; index < cluster.brush_count(); ++index) {
    const Brush brush = cluster.brush(index);
    std::array<Hillside*, vectors_a_brush> ends = starts;
    find(canvas, picks.of(brush), brush, ends);
    for (std::size_t k = 0; k < vectors_a_brush; ++k) {
      const Hillsides hillsides(starts[k], ends[k]);
      if (hillsides.empty() && !canvas.for_nodes) {
        leave_bare(canvas, brush, k * lanes);
      } else if (canvas.is_finest) {
        paint_lanes<true>(canvas, hillsides, brush, k * lanes);
      } else {
        paint_lanes<false>(canvas, hillsides, brush, k * lanes);
      }
    }
  }
}

}  // namespace knoll::terrain::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace knoll::terrain {

HWY_EXPORT(paint_hillside_lanes);

void paint_hillsides(const Canvas& canvas, const Picks& picks, const Cluster& cluster) {
  HWY_DYNAMIC_DISPATCH(paint_hillside_lanes)(canvas, picks, cluster);
}

}  // namespace knoll::terrain
#endif

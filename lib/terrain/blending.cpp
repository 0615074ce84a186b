#include "terrain/blending.hpp"

#include <algorithm>

#include "terrain/eval/arithmetic.hpp"
#include "terrain/eval/stack.hpp"

namespace knoll::terrain {
namespace {

/// As the mask takes over from either the `old` or the `fresh` water, that sinks to the other's
/// surface, so that neither ends in a wall. `is_old` becomes 1 where the old water is the one to
/// keep.
void meet_waters(const Waters& old, const float* old_ground, const Waters& fresh,
                 const float* fresh_ground, const Field& mask, float* is_old) {
  each_point(mask.count, [=](std::size_t i) {
    const float weight = mask.value[i];
    const float old_level = old.level[i];
    const float fresh_level = fresh.level[i];
    const float old_surface = greater(old_ground[i], old.kind[i] > 0 ? old_level : -1e9F);
    const float fresh_surface = greater(fresh_ground[i], fresh.kind[i] > 0 ? fresh_level : -1e9F);
    old.level[i] = old_level - weight * greater(old_level - fresh_surface, 0);
    fresh.level[i] = fresh_level - (1 - weight) * greater(fresh_level - old_surface, 0);
    const bool is_higher = (fresh.kind[i] == 0) | (old.level[i] > fresh.level[i]);
    is_old[i] = ((old.kind[i] > 0) & (weight < 1) & is_higher) != 0 ? 1 : 0;
  });
}

/// Runs a layer that makes rivers, but leaves the waters as they were wherever its mask is 0. Later
/// layers go by the hillsides and outfalls, so those fade with the mask, as the heights do.
void run_keeping_waters(const Node& body, const Ground& ground, const Field& mask, float sea_level,
                        const Field& out) {
  Scratch scratch;
  const Waters& waters = ground.waters();
  const auto now = waters.arrays();
  const Waters earlier(scratch, out.count);
  const auto before = earlier.arrays();
  for (std::size_t k = 0; k < now.size(); ++k) std::copy_n(now[k], out.count, before[k]);
  body.run(ground, out);
  float* is_old = scratch.array(out.count);
  meet_waters(earlier, ground.at().value, waters, out.value, mask, is_old);
  for (std::size_t k = 0; k < now.size(); ++k) {
    const bool fades = now[k] == waters.hillside || now[k] == waters.outfall;
    each_point(out.count, [=, fresh = now[k], old = before[k]](std::size_t i) {
      const float share = fades ? mask.value[i] : 1 - is_old[i];
      const float start = old[i] == no_outfall ? sea_level : old[i];
      fresh[i] = mask.value[i] > 0 ? (1 - share) * start + share * fresh[i] : old[i];
    });
  }
}

/// Runs a layer that changes the waters, and keeps as much of that change as of its heights.
void run_weighing_waters(const Node& body, const Ground& ground, const Field& mask, float opacity,
                         const Field& out) {
  Scratch scratch;
  const Waters& waters = ground.waters();
  const std::array now = {waters.level, waters.hillside};
  const std::array before = {scratch.array(out.count), scratch.array(out.count)};
  float* kinds = scratch.array(out.count);
  std::copy_n(waters.kind, out.count, kinds);
  for (std::size_t k = 0; k < now.size(); ++k) std::copy_n(now[k], out.count, before[k]);
  body.run(ground, out);
  Weights{1, mask.value}.apply([&](auto weight) {
    for (std::size_t k = 0; k < now.size(); ++k) {
      each_point(out.count, [=, fresh = now[k], old = before[k]](std::size_t i) {
        const float share = fresh[i] != old[i] ? opacity * weight(i) : 0;
        fresh[i] = (1 - share) * old[i] + share * fresh[i];
      });
    }
    each_point(out.count, [=](std::size_t i) {
      const float kind = waters.kind[i];
      waters.kind[i] = opacity * weight(i) < 1 ? kinds[i] : kind;
    });
  });
}

/// Whether a layer costs less than its masks, and usually adds nothing to a block.
bool is_slight(const Traits& layer, const Block& block) {
  return layer.is_sparse || (layer.widest_m > 0 && block.detail.hides(layer.widest_m));
}

bool is_level_zero(const Field& field) {
  for (int axis = 0; axis < field.axes; ++axis) {
    if (!is_zero({field.count, 0, field.gradient[axis]})) return false;
  }
  return is_zero(field);
}

/// Mixes in a layer that reads no ground, but leaves out the rows at either end of the block where
/// its mask is 0. Some row must have more.
void mix_where_masked(const Node& body, const Ground& ground, Mix how, const Field& mask,
                      float opacity, const Field& out) {
  const auto is_closed = [&](std::size_t row) {
    return std::all_of(mask.value + row, mask.value + row + lane_group,
                       [](float weight) { return weight == 0; });
  };
  std::size_t first = 0;
  std::size_t end = out.count;
  while (is_closed(first)) first += lane_group;
  while (is_closed(end - lane_group)) end -= lane_group;
  const std::size_t count = end - first;
  const Points points = ground.block().points.part(first, count);
  const Block block{points, ground.block().detail.from(first)};
  const Field below = out.part(first, count);
  Scratch scratch;
  const Field layer = scratch.field_like(below);
  body.run(Ground(ground.below(), block, below), layer);
  mix(how, below, layer, mask.part(first, count), opacity);
}

}  // namespace

Node blended(Node body, Mix how, MaskList masks, float opacity, float sea_level) {
  // It replaces the ground, and may have no need to read it.
  if (body.watershed && masks.empty()) return body;
  const bool has_kinks = how == Mix::min || how == Mix::max;
  Traits traits{.cost = 0.2, .is_smooth = !has_kinks, .reads = {{}}};
  traits.include(body.traits);
  traits.include(masks.traits());
  traits.maps_heights = body.traits.maps_heights && masks.empty();
  auto watershed = body.watershed;
  const bool stands_alone = !masks.empty() && body.traits.reads.empty() &&
                            body.traits.resamples == 0 && !body.traits.reads_waters;
  auto run = [body = std::move(body), masks = std::move(masks), how, opacity, sea_level,
              stands_alone](const Ground& ground, const Field& out) {
    Scratch scratch;
    const Field layer = scratch.field_like(out);
    const bool runs_first =
        how == Mix::add && !masks.empty() && is_slight(body.traits, ground.block());
    if (runs_first) body.run(ground, layer);
    if (runs_first && is_level_zero(layer)) return;
    const Field mask = masks.empty() ? Field{} : scratch.field_like(out);
    if (!masks.empty() && !masks.weigh(ground, mask)) return;
    if (stands_alone && !runs_first && !ground.block().points.is_grid()) {
      return mix_where_masked(body, ground, how, mask, opacity, out);
    }
    if (body.watershed && ground.waters() && !masks.empty()) {
      run_keeping_waters(body, ground, mask, sea_level, layer);
    } else if (body.traits.changes_waters && ground.waters() && (!masks.empty() || opacity < 1)) {
      run_weighing_waters(body, ground, mask, opacity, layer);
    } else if (!runs_first) {
      body.run(ground, layer);
    }
    mix(how, out, layer, mask, opacity);
  };
  return {std::move(run), traits, std::move(watershed)};
}

}  // namespace knoll::terrain

#include "terrain/eval/node.hpp"

#include <fmt/format.h>

#include "assets/assets.hpp"
#include "math/hash.hpp"
#include "terrain/eval/call.hpp"

namespace knoll::terrain {

void Traits::include(const Traits& other) {
  cost += other.cost;
  whole_at_m = std::min(whole_at_m, other.whole_at_m);
  is_smooth = is_smooth && other.is_smooth;
  has_gullies = has_gullies || other.has_gullies;
  suits_grids = suits_grids && other.suits_grids;
  reads.insert(reads.end(), other.reads.begin(), other.reads.end());
  resamples += other.resamples;
  reads_waters = reads_waters || other.reads_waters;
  changes_waters = changes_waters || other.changes_waters;
  needs_surface = needs_surface || other.needs_surface;
  widest_m = std::max(widest_m, other.widest_m);
  amplitude_m += other.amplitude_m;
  drowned_m = std::max(drowned_m, other.drowned_m);
  reach_m = std::max(reach_m, other.reach_m);
  setups.insert(setups.end(), other.setups.begin(), other.setups.end());
  effort.include(other.effort);
}

std::uint64_t Context::seed_for(const params::Value& part, std::string_view type,
                                std::string_view role) const {
  using math::mix;
  return mix(mix(mix(mix(world_seed, part["seed"].text), type), role), channel);
}

std::string Context::region_key(const params::Value& layer) const {
  std::string text =
      fmt::format("{} {} {} {} {}", dims, world_seed, world_seed_is_zero, sea_level, channel);
  text += climate_json;
  const auto add = [&](const params::Value& part) {
    text += params::minimal_json(part);
    for (const assets::Place* place : assets->places_named_in(part)) {
      text += region_digest(place->identity) + fmt::to_string(place->bend_radius_m);
    }
  };
  for (const params::Value& below : layers_below) add(below);
  add(layer);
  return region_digest(text);
}

}  // namespace knoll::terrain

#include "terrain/eval/node.hpp"

#include "math/hash.hpp"

namespace knoll::terrain {

void Traits::include(const Traits& other) {
  cost += other.cost;
  whole_at_m = std::min(whole_at_m, other.whole_at_m);
  is_smooth = is_smooth && other.is_smooth;
  suits_grids = suits_grids && other.suits_grids;
  reads.insert(reads.end(), other.reads.begin(), other.reads.end());
  resamples += other.resamples;
}

std::uint64_t Context::seed_for(const params::Value& part, std::string_view type,
                                std::string_view role) const {
  using math::mix;
  return mix(mix(mix(mix(world_seed, part["seed"].text), type), role), channel);
}

}  // namespace knoll::terrain

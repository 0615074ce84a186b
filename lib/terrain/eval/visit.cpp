#include "terrain/eval/visit.hpp"

namespace knoll::terrain {

RegionCache::Pointer Visit::at_hand(const std::string& key) const {
  if (const auto held = newer_.find(key); held != newer_.end()) return held->second.value;
  auto older = older_.extract(key);
  if (!older) return nullptr;
  hold(key, older.mapped());
  return std::move(older.mapped().value);
}

void Visit::hold(const std::string& key, RegionCache::Weighed region) const {
  if (newer_bytes_ > bytes_a_generation) {
    older_ = std::exchange(newer_, {});
    newer_bytes_ = 0;
  }
  older_.erase(key);
  RegionCache::Weighed& held = newer_[key];
  newer_bytes_ += region.bytes - held.bytes;
  held = std::move(region);
}

}  // namespace knoll::terrain

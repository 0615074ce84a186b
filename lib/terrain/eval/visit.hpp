// One pass over some places, as the steps see it.
#pragma once

#include <memory>
#include <string>
#include <unordered_map>
#include <utility>

#include "terrain/eval/call.hpp"
#include "terrain/eval/extent.hpp"

namespace knoll::terrain {

/// It belongs to one thread.
class Visit {
 public:
  Visit(const Call& call, Extent extent) : call_(call), extent_(std::move(extent)) {}

  const Call& call() const { return call_; }
  /// Of all the places. It may guide how a step works, but never what the step gives.
  const Extent& extent() const { return extent_; }

  /// The region under `key`. If nobody has it, make() returns a new T, which has bytes().
  template <class T, class Make>
  std::shared_ptr<const T> region(const std::string& key, const Make& make) const {
    if (const auto held = newer_.find(key); held != newer_.end()) {
      return std::static_pointer_cast<const T>(held->second);
    }
    const auto older = older_.find(key);
    auto found = std::static_pointer_cast<const T>(
        older != older_.end() ? older->second : call_.regions->get_or_make(key, call_.stop, [&] {
          const auto made = std::make_shared<const T>(make());
          return RegionCache::Weighed{made, made->bytes()};
        }));
    if (newer_bytes_ > bytes_a_generation) {
      older_ = std::exchange(newer_, {});
      newer_bytes_ = 0;
    }
    newer_.emplace(key, found);
    newer_bytes_ += found->bytes();
    return found;
  }

 private:
  /// Two generations of the latest regions stay at hand, so that a cache that is small or busy does
  /// not have them made again for each block.
  static constexpr std::size_t bytes_a_generation = std::size_t{16} << 20;
  using Regions = std::unordered_map<std::string, RegionCache::Pointer>;

  const Call& call_;
  Extent extent_;
  mutable Regions newer_;
  mutable Regions older_;
  mutable std::size_t newer_bytes_ = 0;
};

}  // namespace knoll::terrain

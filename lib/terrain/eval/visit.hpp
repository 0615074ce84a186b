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
    if (const auto held = at_hand(key)) return std::static_pointer_cast<const T>(held);
    auto found = std::static_pointer_cast<const T>(call_.regions->get_or_make(key, call_.stop, [&] {
      const auto made = std::make_shared<const T>(make());
      return RegionCache::Weighed{made, made->bytes()};
    }));
    hold(key, {found, found->bytes()});
    return found;
  }

  /// The region that this visit lately used under `key`, or null.
  RegionCache::Pointer at_hand(const std::string& key) const;
  /// Keeps a region at hand, in place of any other under its key. The cache does not get it.
  void hold(const std::string& key, RegionCache::Weighed region) const;

 private:
  /// Two generations of the latest regions stay at hand, so that a cache that is small or busy does
  /// not have them made again for each block.
  static constexpr std::size_t bytes_a_generation = std::size_t{16} << 20;
  using Regions = std::unordered_map<std::string, RegionCache::Weighed>;

  const Call& call_;
  Extent extent_;
  mutable Regions newer_;
  mutable Regions older_;
  mutable std::size_t newer_bytes_ = 0;
};

}  // namespace knoll::terrain

// One pass over some places, as the steps see it.
#pragma once

#include <memory>
#include <optional>
#include <string>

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
    if (!at_hand_) at_hand_.emplace(bytes_at_hand);
    if (const auto held = at_hand_->find(key)) return std::static_pointer_cast<const T>(held);
    const auto found =
        std::static_pointer_cast<const T>(call_.regions->get_or_make(key, call_.stop, [&] {
          const auto made = std::make_shared<const T>(make());
          return RegionCache::Weighed{made, made->bytes()};
        }));
    at_hand_->insert(key, found, found->bytes());
    return found;
  }

 private:
  /// The latest regions stay at hand, so that a cache that is small or busy does not have them made
  /// again for each block.
  static constexpr std::size_t bytes_at_hand = std::size_t{24} << 20;

  const Call& call_;
  Extent extent_;
  mutable std::optional<RegionCache> at_hand_;
};

}  // namespace knoll::terrain

// Random numbers that belong to a place, so that no chunk depends on which was made first.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>

#include "math/hash.hpp"

namespace knoll::features {

/// The order of the rolls is part of every world: add new ones at the end.
class Dice {
 public:
  Dice(std::uint64_t seed, std::integral auto... place) : id_(seed) {
    ((id_ = math::mix(id_, static_cast<std::uint64_t>(place))), ...);
  }

  std::uint64_t id() const { return id_; }
  /// In [0, 1).
  double roll() { return math::unit_interval(math::mix(id_, rolls_++)); }
  double between(double low, double high) { return low + (high - low) * roll(); }
  std::size_t pick(std::size_t count) {
    return static_cast<std::size_t>(roll() * static_cast<double>(count));
  }

 private:
  std::uint64_t id_;
  std::uint64_t rolls_ = 0;
};

}  // namespace knoll::features

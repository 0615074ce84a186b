// Reading the ground below a layer at points of the layer's own choosing, once for each seed.
#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "places/space.hpp"
#include "terrain/eval/stack.hpp"

namespace knoll::terrain {

class Survey {
 public:
  struct Reading {
    float height;
    float water;  ///< the level of a river or lake, which may be under the ground, or else -1e9
  };

  /// Neighbours in `points` should lie near each other.
  Survey(std::vector<math::Vec> points, double footprint_m, places::Space space);

  const Extent& extent() const { return extent_; }
  std::size_t bytes() const { return points_.capacity() * sizeof(math::Vec); }

  std::vector<Reading> read(const Below& below) const;

 private:
  std::vector<math::Vec> points_;
  places::Space space_;
  Extent extent_;
};

/// A region that a compiled layer holds on to once it has been made. Surveys of stacked layers read
/// each other, so with a small cache they would otherwise be made over and over.
template <class T>
class HeldRegion {
 public:
  explicit HeldRegion(std::string key) : key_(std::move(key)) {}

  template <class Make>
  const T& get(const Visit& visit, const Make& make) const {
    std::unique_lock lock(mutex_);
    if (held_ != nullptr) return *held_;
    lock.unlock();
    std::shared_ptr<const T> made = visit.region<T>(key_, make);
    lock.lock();
    if (held_ == nullptr) held_ = std::move(made);
    return *held_;
  }

 private:
  std::string key_;
  mutable std::mutex mutex_;
  mutable std::shared_ptr<const T> held_;
};

}  // namespace knoll::terrain

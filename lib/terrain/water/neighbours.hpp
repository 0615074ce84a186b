// Finds the points near a place, and links that cannot cross.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "terrain/water/lattice.hpp"

namespace knoll::terrain {

class Neighbours {
 public:
  /// `points` must outlive it. Those outside the window are still found, but more slowly.
  Neighbours(std::span<const Vec> points, const Window& window, double bin_m);

  /// Calls use(index) for each point within `radius_m`, and some beyond. The order differs from
  /// window to window, so it must decide nothing.
  template <class Use>
  void each_near(const Vec& place, double radius_m, const Use& use) const {
    const auto [u, v] = flattened(place);
    // The slack covers rounding to floats.
    const auto reach = static_cast<float>(radius_m * per_metre_ + 1e-3);
    const int first = clamped(u - reach, columns_);
    const int last = clamped(u + reach, columns_);
    // Gathering with no branch is far quicker than guessing at each point.
    std::array<std::uint32_t, 64> found;
    std::size_t count = 0;
    for (int row = clamped(v - reach, rows_), end = clamped(v + reach, rows_); row <= end; ++row) {
      const std::uint32_t stop = starts_[row * columns_ + last + 1];
      for (std::uint32_t k = starts_[row * columns_ + first]; k < stop; ++k) {
        const Entry& entry = entries_[k];
        found[count] = entry.index;
        count +=
            (entry.u - u) * (entry.u - u) + (entry.v - v) * (entry.v - v) <= reach * reach ? 1 : 0;
        if (count == found.size()) std::for_each_n(found.begin(), std::exchange(count, 0), use);
      }
    }
    for (std::size_t k = 0; k < count; ++k) use(found[k]);
  }

  const Vec& operator[](std::uint32_t index) const { return points_[index]; }

 private:
  /// A point as seen from above the window, in bins.
  struct Entry {
    float u;
    float v;
    std::uint32_t index;
  };

  static int clamped(float index, int count) {
    return static_cast<int>(std::min(std::max(index, 0.0F), static_cast<float>(count - 1)));
  }

  std::array<float, 2> flattened(const Vec& point) const {
    const Vec offset = point - window_.centre;
    return {static_cast<float>(dot(offset, window_.across) * per_metre_ + columns_ * 0.5),
            static_cast<float>(dot(offset, window_.down) * per_metre_ + rows_ * 0.5)};
  }

  std::span<const Vec> points_;
  Window window_;
  double per_metre_;
  int columns_;
  int rows_;
  std::vector<std::uint32_t> starts_;
  std::vector<Entry> entries_;  ///< by bin
};

/// The points within a link's length of one point.
class Surroundings {
 public:
  struct Near {
    std::uint32_t index;
    float square_m;
    std::array<float, 3> offset;
  };

  void look(const Neighbours& points, std::uint32_t centre, double radius_m);

  std::span<const Near> all() const { return near_; }

  /// Whether no other point lies in the circle that has the link as its diameter. Such links never
  /// cross (Gabriel and Sokal 1969).
  bool is_clear(const Near& link) const {
    const auto& to = link.offset;
    int blockers = 0;
    for (const Near& other : near_) {
      const auto& [x, y, z] = other.offset;
      blockers += x * to[0] + y * to[1] + z * to[2] > other.square_m ? 1 : 0;
    }
    return blockers == 0;
  }

 private:
  std::vector<Near> near_;
};

}  // namespace knoll::terrain

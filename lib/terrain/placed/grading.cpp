// Each step takes heights that keep the grade to others that do, so the result keeps it too.
#include "terrain/placed/grading.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <queue>

namespace knoll::terrain {
namespace {

using Heights = std::vector<double>;

constexpr double nowhere = -1e12;

/// The lowest heights that keep the grade and are nowhere below those given.
Heights ramped(Heights heights, double rise) {
  for (std::size_t k = 1; k < heights.size(); ++k) {
    heights[k] = std::max(heights[k], heights[k - 1] - rise);
  }
  for (std::size_t k = heights.size() - 1; k > 0; --k) {
    heights[k - 1] = std::max(heights[k - 1], heights[k] - rise);
  }
  return heights;
}

/// Reduces the heights within `reach` stations of each, with as many before it as after if `even`.
template <class Reduce>
Heights windowed(const Heights& heights, std::size_t reach, bool even, const Reduce& reduce) {
  Heights result(heights.size());
  for (std::size_t k = 0; k < heights.size(); ++k) {
    std::size_t before = std::min(reach, k);
    std::size_t after = std::min(reach, heights.size() - 1 - k);
    if (even) before = after = std::min(before, after);
    result[k] = reduce(&heights[k - before], &heights[k + after] + 1);
  }
  return result;
}

Heights widened(const Heights& heights, std::size_t reach) {
  return windowed(heights, reach, false,
                  [](const double* from, const double* to) { return *std::max_element(from, to); });
}

Heights smoothed(const Heights& heights, std::size_t reach) {
  return windowed(heights, reach, true, [](const double* from, const double* to) {
    double sum = 0;
    for (const double* height = from; height != to; ++height) sum += *height;
    return sum / static_cast<double>(to - from);
  });
}

void raise_to(const Heights& floor, Heights& heights) {
  for (std::size_t k = 0; k < heights.size(); ++k) heights[k] = std::max(heights[k], floor[k]);
}

/// The heights that keep the grade with the least sum of cut and fill. The cost so far is a convex
/// function of the latest height, which is held as its corners on each side of its minimum.
Heights least_earthwork(const Heights& ground, double rise) {
  std::priority_queue<double> left;
  std::priority_queue<double, Heights, std::greater<>> right;
  std::vector<std::pair<double, double>> best(ground.size());
  for (std::size_t k = 0; k < ground.size(); ++k) {
    const double shift = static_cast<double>(k) * rise;  // each side has moved outward by this
    left.push(ground[k] + shift);
    right.push(ground[k] - shift);
    const double low = left.top() - shift;
    const double high = right.top() + shift;
    if (low > high) {
      left.pop();
      right.pop();
      left.push(high + shift);
      right.push(low - shift);
    }
    best[k] = {left.top() - shift, right.top() + shift};
  }
  Heights heights(ground.size());
  for (std::size_t k = ground.size(); k-- > 0;) {
    heights[k] = std::min(std::max(ground[k], best[k].first), best[k].second);
    if (k + 1 == ground.size()) continue;
    heights[k] = std::clamp(heights[k], heights[k + 1] - rise, heights[k + 1] + rise);
  }
  return heights;
}

/// Those of the pins that one road can pass through, earlier ones first.
class Pins {
 public:
  explicit Pins(double rise) : rise_(rise) {}

  bool can_join(const Pin& a, const Pin& b) const {
    const double stations = static_cast<double>(a.station) - static_cast<double>(b.station);
    return std::abs(a.height - b.height) <= rise_ * std::abs(stations);
  }

  void offer(const Pin& pin) {
    const auto next = kept_.lower_bound(pin.station);
    if (next != kept_.end() && !can_join(pin, next->second)) return;
    if (next != kept_.begin() && !can_join(pin, std::prev(next)->second)) return;
    kept_.emplace(pin.station, pin);
  }

  bool empty() const { return kept_.empty(); }

  void apply(Heights& heights) const {
    Heights lowest(heights.size(), nowhere);
    Heights negated_highest = lowest;
    for (const auto& [station, pin] : kept_) {
      lowest[station] = pin.height;
      negated_highest[station] = -pin.height;
    }
    raise_to(ramped(std::move(lowest), rise_), heights);
    negated_highest = ramped(std::move(negated_highest), rise_);
    for (std::size_t k = 0; k < heights.size(); ++k) {
      heights[k] = std::min(heights[k], -negated_highest[k]);
    }
  }

 private:
  double rise_;
  std::map<std::size_t, Pin> kept_;
};

}  // namespace

Heights lowest_allowed(const Section& section) {
  return ramped(widened(section.floor, 1), section.greatest_rise);
}

Heights graded(const Section& section) {
  const double rise = section.greatest_rise;
  const Heights floor = lowest_allowed(section);
  Heights wanted = section.ground;
  // Smoothing would lower a short crossing, so the road is first held up on both sides of it.
  const Heights wide_floor = widened(floor, 2 * section.smoothing);
  raise_to(floor, wanted);

  Pins pins(rise);
  for (const Pin& junction : section.junctions) pins.offer(junction);
  const Pin start{0, wanted.front()};
  const Pin end{wanted.size() - 1, wanted.back()};
  if (!pins.empty() || pins.can_join(start, end)) {
    pins.offer(start);
    pins.offer(end);
  }
  Heights heights = least_earthwork(wanted, rise);
  raise_to(wide_floor, heights);
  pins.apply(heights);
  heights = smoothed(smoothed(heights, section.smoothing), section.smoothing);
  pins.apply(heights);
  raise_to(floor, heights);
  return heights;
}

}  // namespace knoll::terrain

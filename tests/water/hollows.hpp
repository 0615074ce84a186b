// A measure of how well ground drains, which shares no code with the drainage layer.
#pragma once

#include <algorithm>
#include <queue>
#include <vector>

namespace knoll::test {

/// The share of the land that lies in closed hollows: more than a metre, and more than 0.2 % of the
/// relief, below its spill point. Water leaves at the edges and in the sea, through any of eight
/// neighbours. `water` holds that field; lakes do not count.
inline double hollow_share(const std::vector<float>& heights, const std::vector<float>& water,
                           int side) {
  using Entry = std::pair<float, int>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue;
  std::vector<bool> is_reached(heights.size());
  for (int i = 0; i < side * side; ++i) {
    const auto [low, high] = std::minmax({i / side, i % side});
    is_reached[i] = low == 0 || high == side - 1 || water[i] == 1;
    if (is_reached[i]) queue.emplace(heights[i], i);
  }
  const auto [lowest, highest] = std::ranges::minmax(heights);
  const float deep = std::max(1.0F, 0.002F * (highest - std::max(lowest, 0.0F)));
  int land = 0;
  int hollow = 0;
  while (!queue.empty()) {
    const auto [level, i] = queue.top();
    queue.pop();
    for (int k = 0; k < 9; ++k) {
      const int row = i / side + k / 3 - 1;
      const int column = i % side + k % 3 - 1;
      const int j = row * side + column;
      if (std::min(row, column) < 0 || std::max(row, column) >= side || is_reached[j]) continue;
      is_reached[j] = true;
      queue.emplace(std::max(level, heights[j]), j);
      land += water[j] != 2 ? 1 : 0;
      hollow += water[j] != 2 && level - heights[j] > deep ? 1 : 0;
    }
  }
  return static_cast<double>(hollow) / land;
}

}  // namespace knoll::test

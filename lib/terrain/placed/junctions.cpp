// The lowest heights above the given ones that keep the ties, and the highest below them, both keep
// the ties, and so does their mean.
#include "terrain/placed/junctions.hpp"

#include <algorithm>
#include <cmath>
#include <queue>

namespace knoll::terrain {
namespace {

using Heights = std::vector<double>;

/// A tie that is broken by less than this is only rounded.
constexpr double slack_m = 1e-6;

bool is_broken(const Tie& tie, const Heights& heights) {
  return std::abs(heights[tie.a] - heights[tie.b]) > tie.rise + slack_m;
}

Heights negated(Heights heights) {
  for (double& height : heights) height = -height;
  return heights;
}

class Web {
 public:
  explicit Web(std::span<const Tie> ties) : ties_(ties.begin(), ties.end()) {
    for (const Tie& tie : ties) ties_.push_back({tie.b, tie.a, tie.rise});
    std::ranges::stable_sort(ties_, {}, &Tie::a);
  }

  /// The lowest heights that keep the ties and are nowhere below those given.
  Heights raised(Heights heights) const {
    std::priority_queue<std::pair<double, std::size_t>> highest;
    const auto pull_up = [&](const Tie& tie) {
      if (heights[tie.a] < heights[tie.b] || !is_broken(tie, heights)) return;
      heights[tie.b] = heights[tie.a] - tie.rise;
      highest.emplace(heights[tie.b], tie.b);
    };
    std::ranges::for_each(ties_, pull_up);
    while (!highest.empty()) {
      const auto [height, station] = highest.top();
      highest.pop();
      if (height < heights[station]) continue;
      std::for_each(std::ranges::lower_bound(ties_, station, {}, &Tie::a),
                    std::ranges::upper_bound(ties_, station, {}, &Tie::a), pull_up);
    }
    return heights;
  }

 private:
  std::vector<Tie> ties_;  ///< each both ways, in order of `a`
};

}  // namespace

Heights reconciled(Heights heights, std::span<const double> floor, std::span<const Tie> ties) {
  if (std::ranges::none_of(ties, [&](const Tie& tie) { return is_broken(tie, heights); })) {
    return heights;
  }
  const Web web(ties);
  const Heights filled = web.raised(heights);
  const Heights cut = negated(web.raised(negated(heights)));
  for (std::size_t k = 0; k < heights.size(); ++k) {
    heights[k] = std::max((filled[k] + cut[k]) / 2, floor[k]);
  }
  return web.raised(std::move(heights));
}

}  // namespace knoll::terrain

#include "terrain/water/neighbours.hpp"

#include <numeric>

namespace knoll::terrain {

Neighbours::Neighbours(std::span<const Vec> points, const Window& window, double bin_m)
    : points_(points),
      window_(window),
      per_metre_(1 / bin_m),
      columns_(static_cast<int>(2 * (window.half_across_m + window.margin_m) / bin_m) + 1),
      rows_(static_cast<int>(2 * (window.half_down_m + window.margin_m) / bin_m) + 1),
      starts_(columns_ * rows_ + 1),
      entries_(points.size()) {
  std::vector<Entry> unsorted(points.size());
  const auto bin_of = [this](const Entry& entry) {
    return clamped(entry.v, rows_) * columns_ + clamped(entry.u, columns_);
  };
  for (std::uint32_t k = 0; k < points.size(); ++k) {
    const auto [u, v] = flattened(points[k]);
    unsorted[k] = {u, v, k};
    ++starts_[bin_of(unsorted[k])];
  }
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  for (const Entry& entry : unsorted) entries_[--starts_[bin_of(entry)]] = entry;
}

void Surroundings::look(const Neighbours& points, std::uint32_t centre, double radius_m) {
  near_.clear();
  const Vec here = points[centre];
  points.each_near(here, radius_m, [&](std::uint32_t index) {
    const Vec offset = points[index] - here;
    if (square(offset) > radius_m * radius_m || index == centre) return;
    const auto x = static_cast<float>(offset.x);
    const auto y = static_cast<float>(offset.y);
    const auto z = static_cast<float>(offset.z);
    near_.push_back({index, x * x + y * y + z * z, {x, y, z}});
  });
}

}  // namespace knoll::terrain

#include "grid/pyramid.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

#include "math/mercator.hpp"

namespace knoll::grid {
namespace {

/// The first tile and the count between two fractions of the map. A box that ends on a tile's
/// edge, but for rounding, does not take in the next tile.
std::pair<std::int64_t, std::int64_t> span_of(double from, double to, std::int64_t across) {
  constexpr double rounding = 1e-11;
  const auto first =
      std::clamp<std::int64_t>(std::floor((from + rounding) * across), 0, across - 1);
  const auto end = static_cast<std::int64_t>(std::ceil((to - rounding) * across));
  return {first, std::clamp<std::int64_t>(end - first, 1, across)};
}

}  // namespace

Pyramid::Pyramid(int first_zoom, int last_zoom, const std::array<double, 4>& box) {
  const auto [west, south, east, north] = box;
  const auto down = [](double latitude) {
    return math::z_of_latitude(latitude) / math::circumference_m + 0.5;
  };
  for (int zoom = first_zoom; zoom <= last_zoom; ++zoom) {
    const std::int64_t across = std::int64_t{1} << zoom;
    const auto [x, columns] =
        span_of(west / 360 + 0.5, east / 360 + (east < west ? 1.5 : 0.5), across);
    const auto [y, rows] = span_of(down(north), down(south), across);
    levels_.push_back({{zoom, x, y}, columns, rows});
  }
}

std::uint64_t Pyramid::size() const {
  std::uint64_t tiles = 0;
  for (const Level& level : levels_) tiles += level.columns * level.rows;
  return tiles;
}

TileAddress Pyramid::at(std::uint64_t number) const {
  auto left = static_cast<std::int64_t>(number);
  for (const auto& [first, columns, rows] : levels_) {
    if (left < columns * rows) {
      return {first.zoom, (first.x + left / rows) % (std::int64_t{1} << first.zoom),
              first.y + left % rows};
    }
    left -= columns * rows;
  }
  throw std::out_of_range("the pyramid has no such tile");
}

}  // namespace knoll::grid

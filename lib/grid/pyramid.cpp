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

std::uint64_t tiles_above(int zoom) { return ((std::uint64_t{1} << (2 * zoom)) - 1) / 3; }

/// The curve visits a square's quarters in the order north-west, south-west, south-east and
/// north-east. In the first it is mirrored about one diagonal, and in the last about the other.
void mirror(int quarter, std::int64_t side, std::int64_t& x, std::int64_t& y) {
  if (quarter == 0) std::swap(x, y);
  if (quarter == 3) x = side - 1 - std::exchange(y, side - 1 - x);
}

}  // namespace

std::uint64_t hilbert_id(const TileAddress& tile) {
  std::uint64_t along = 0;
  auto [zoom, x, y] = tile;
  for (std::int64_t side = (std::int64_t{1} << zoom) / 2; side > 0; side /= 2) {
    const int quarter = x < side ? (y < side ? 0 : 1) : (y < side ? 3 : 2);
    along = 4 * along + quarter;
    x %= side;
    y %= side;
    mirror(quarter, side, x, y);
  }
  return tiles_above(zoom) + along;
}

TileAddress tile_of_hilbert_id(std::uint64_t id) {
  TileAddress tile;
  while (tile.zoom < max_zoom && id >= tiles_above(tile.zoom + 1)) ++tile.zoom;
  std::uint64_t along = id - tiles_above(tile.zoom);
  for (std::int64_t side = 1; side < std::int64_t{1} << tile.zoom; side *= 2, along /= 4) {
    const auto quarter = static_cast<int>(along % 4);
    mirror(quarter, side, tile.x, tile.y);
    if (quarter >= 2) tile.x += side;
    if (quarter == 1 || quarter == 2) tile.y += side;
  }
  return tile;
}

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

std::optional<std::uint64_t> Pyramid::number_of(const TileAddress& tile) const {
  std::uint64_t before = 0;
  for (const Level& level : levels_) {
    if (level.first.zoom == tile.zoom && level.meets(tile, 1)) {
      return before + level.columns_to(tile.x) * level.rows + (tile.y - level.first.y);
    }
    before += level.columns * level.rows;
  }
  return std::nullopt;
}

bool Pyramid::covers(const Pyramid& other) const {
  return std::ranges::all_of(other.levels_, [&](const Level& inner) {
    const Level* outer = level_at(inner.first.zoom);
    if (outer == nullptr) return false;
    const bool goes_round = outer->columns == std::int64_t{1} << inner.first.zoom;
    return (goes_round || outer->columns_to(inner.first.x) + inner.columns <= outer->columns) &&
           inner.first.y >= outer->first.y &&
           inner.first.y + inner.rows <= outer->first.y + outer->rows;
  });
}

std::optional<std::uint64_t> Pyramid::next_hilbert_id(std::uint64_t id) const {
  for (const Level& level : levels_) {
    const std::uint64_t start = tiles_above(level.first.zoom);
    for (id = std::max(id, start); id < tiles_above(level.first.zoom + 1);) {
      const TileAddress tile = tile_of_hilbert_id(id);
      if (level.meets(tile, 1)) return id;
      // The curve fills each aligned square before it leaves, so an empty one is passed at a step.
      std::int64_t side = 1;
      while (!level.meets(tile, 2 * side)) side *= 2;
      const auto square = static_cast<std::uint64_t>(side * side);
      id += square - (id - start) % square;
    }
  }
  return std::nullopt;
}

const Pyramid::Level* Pyramid::level_at(int zoom) const {
  const auto level = std::ranges::find(levels_, zoom, [](const Level& l) { return l.first.zoom; });
  return level != levels_.end() ? &*level : nullptr;
}

std::int64_t Pyramid::Level::columns_to(std::int64_t x) const {
  return (x - first.x) & ((std::int64_t{1} << first.zoom) - 1);
}

bool Pyramid::Level::meets(const TileAddress& tile, std::int64_t side) const {
  const std::int64_t west = tile.x / side * side;
  const std::int64_t north = tile.y / side * side;
  return (columns_to(west) < columns || first.x / side * side == west) && north < first.y + rows &&
         north + side > first.y;
}

}  // namespace knoll::grid

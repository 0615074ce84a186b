#include "grid/grid.hpp"

#include <algorithm>
#include <cmath>

#include "math/mercator.hpp"

namespace knoll::grid {

std::vector<double> Grid::column_x() const {
  std::vector<double> positions(columns);
  for (int column = 0; column < columns; ++column) positions[column] = x(column);
  return positions;
}

std::vector<double> Grid::row_z() const {
  std::vector<double> positions(rows);
  for (int row = 0; row < rows; ++row) positions[row] = z(row);
  return positions;
}

std::array<double, 4> Grid::bounds() const {
  return {(first_column - margin) * spacing, (first_row - margin) * spacing,
          (first_column + (columns - 1) + margin) * spacing,
          (first_row + (rows - 1) + margin) * spacing};
}

bool Grid::is_within_reach() const {
  const auto [west, north, east, south] = bounds();
  return std::max({-west, -north, east, south}) <= max_reach_m;
}

Grid Grid::grown(int steps) const {
  return {first_column - steps, first_row - steps, columns + 2 * steps,
          rows + 2 * steps,     spacing,           margin};
}

Grid Grid::band(int first, int count) const {
  return {first_column, first_row + first, columns, count, spacing, margin};
}

Grid tile(const TileAddress& address, int pixels) {
  const double across = std::ldexp(pixels, address.zoom);
  const auto first = [&](std::int64_t index) {
    return static_cast<double>(index * pixels) + 0.5 - across / 2;
  };
  return {first(address.x), first(address.y), pixels, pixels, math::circumference_m / across, 0.5};
}

Grid chunk(std::int64_t chunk_x, std::int64_t chunk_z, int cells, double spacing,
           std::array<double, 2> origin) {
  Grid grid = raster(origin[0], origin[1], cells + 1, spacing);
  grid.first_column += static_cast<double>(chunk_x) * cells;
  grid.first_row += static_cast<double>(chunk_z) * cells;
  return grid;
}

Grid raster(double x, double z, int samples, double spacing) {
  return {std::floor(x / spacing + 0.5), std::floor(z / spacing + 0.5), samples, samples, spacing};
}

}  // namespace knoll::grid

// Evenly spaced samples of the ground. A position is always a global index times the spacing, so
// two grids that overlap agree on it to the bit.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace knoll::grid {

/// No sample lies further from the origin than this along x or z.
inline constexpr double max_reach_m = 1e9;
inline constexpr double min_spacing_m = 1e-4;
inline constexpr double max_spacing_m = 1e8;
inline constexpr int max_zoom = 24;

struct Grid {
  double first_column = 0;  ///< a whole index; a tile's ends in .5
  double first_row = 0;
  int columns = 0;
  int rows = 0;
  double spacing = 1;
  double margin = 0;  ///< how far the bounds lie beyond the outer samples, in steps

  double x(int column) const { return (first_column + column) * spacing; }
  double z(int row) const { return (first_row + row) * spacing; }
  std::vector<double> column_x() const;
  std::vector<double> row_z() const;
  std::size_t size() const { return static_cast<std::size_t>(columns) * rows; }

  /// x0, z0, x1, z1: a tile's outer edges, or a chunk's outer samples.
  std::array<double, 4> bounds() const;
  double middle_z() const { return (z(0) + z(rows - 1)) / 2; }
  bool is_within_reach() const;

  /// With `steps` more samples on every side.
  Grid grown(int steps) const;
  /// `count` rows, from row `first`.
  Grid band(int first, int count) const;
};

struct TileAddress {
  int zoom = 0;
  std::int64_t x = 0;
  std::int64_t y = 0;
};

/// The centres of a Web Mercator tile's pixels.
Grid tile(const TileAddress& address, int pixels);

/// The corners of a chunk's cells. Neighbours share an edge. Chunk 0/0 is the raster at `origin`.
Grid chunk(std::int64_t chunk_x, std::int64_t chunk_z, int cells, double spacing,
           std::array<double, 2> origin = {});

/// A square of the chunks' samples, starting at the one nearest to (x, z).
Grid raster(double x, double z, int samples, double spacing);

}  // namespace knoll::grid

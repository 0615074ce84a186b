// A grid and its averages over ever larger cells, read smoothly at any place and footprint.
#pragma once

#include <array>
#include <vector>

#include "rasters/grid.hpp"

namespace knoll::rasters {

/// A value, and how much it changes from one column and one row of the finest grid to the next.
struct Sloped {
  double value = 0;
  double by_column = 0;
  double by_row = 0;

  Sloped operator+(const Sloped& other) const {
    return {value + other.value, by_column + other.by_column, by_row + other.by_row};
  }
  Sloped operator*(double scale) const {
    return {value * scale, by_column * scale, by_row * scale};
  }
  Sloped operator*(const Sloped& other) const {
    return {value * other.value, by_column * other.value + value * other.by_column,
            by_row * other.value + value * other.by_row};
  }
};

/// What lies beyond a grid's edges.
struct Edges {
  bool closes = false;  ///< the last column lies beside the first
  /// Whether the outer edge of the first row, and of the last, is a pole.
  std::array<bool, 2> is_pole = {};
};

/// Where to read. The first sample's outer corner is 0, 0, and so its centre is 0.5, 0.5.
struct Probe {
  double column;
  double row;
  double footprint;  ///< in samples
};

class Pyramid {
 public:
  Pyramid() = default;
  /// Samples that are not numbers count toward no average, and are filled in from their
  /// surroundings. At least one must be a number.
  explicit Pyramid(Grid finest);

  bool empty() const { return levels_.empty(); }
  int columns() const { return levels_.front().grid.columns; }
  int rows() const { return levels_.front().grid.rows; }
  const Grid& finest() const { return levels_.front().grid; }
  /// Of the samples. No reading lies outside these.
  std::array<float, 2> range() const { return range_; }
  std::size_t bytes() const;

  /// A Catmull-Rom surface through the samples, up to a footprint of one sample. Beyond that it is
  /// through the averages of cells about a footprint wide.
  Sloped at(const Probe& probe, const Edges& edges) const;

 private:
  struct Level {
    Grid grid;
    std::array<double, 2> shrink;     ///< its columns and rows over the finest grid's
    std::array<double, 2> end_means;  ///< of its first row and its last
  };

  static Sloped read(const Level& level, const Probe& probe, const Edges& edges);

  std::vector<Level> levels_;
  std::array<float, 2> range_ = {};
};

}  // namespace knoll::rasters

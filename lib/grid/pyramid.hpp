// The tiles that cover a box over a run of zooms, numbered without being listed.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "grid/grid.hpp"

namespace knoll::grid {

class Pyramid {
 public:
  /// `box` is west, south, east and north in degrees. A west beyond the east crosses 180 degrees.
  Pyramid(int first_zoom, int last_zoom, const std::array<double, 4>& box);

  std::uint64_t size() const;
  /// By zoom, then column, then row.
  TileAddress at(std::uint64_t number) const;

 private:
  struct Level {
    TileAddress first;
    std::int64_t columns;
    std::int64_t rows;
  };

  std::vector<Level> levels_;
};

}  // namespace knoll::grid

// The tiles that cover a box over a run of zooms, numbered without being listed.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "grid/grid.hpp"

namespace knoll::grid {

/// A tile's place along one Hilbert curve for each zoom, laid end to end from zoom 0. PMTiles
/// numbers its tiles this way, which keeps neighbours close together.
std::uint64_t hilbert_id(const TileAddress& tile);
TileAddress tile_of_hilbert_id(std::uint64_t id);

class Pyramid {
 public:
  /// `box` is west, south, east and north in degrees. A west beyond the east crosses 180 degrees.
  Pyramid(int first_zoom, int last_zoom, const std::array<double, 4>& box);

  std::uint64_t size() const;
  /// By zoom, then column, then row.
  TileAddress at(std::uint64_t number) const;
  /// The inverse of `at`; nothing for a tile that the pyramid lacks.
  std::optional<std::uint64_t> number_of(const TileAddress& tile) const;
  /// Whether it has every tile of `other`.
  bool covers(const Pyramid& other) const;
  /// The least Hilbert id, from `id` on, of a tile that the pyramid has.
  std::optional<std::uint64_t> next_hilbert_id(std::uint64_t id) const;

 private:
  struct Level {
    TileAddress first;
    std::int64_t columns;
    std::int64_t rows;

    /// How far east of the first column `x` lies, going round the world if need be.
    std::int64_t columns_to(std::int64_t x) const;
    /// Whether it has a tile in the aligned square of `side` tiles that holds `tile`.
    bool meets(const TileAddress& tile, std::int64_t side) const;
  };

  const Level* level_at(int zoom) const;

  std::vector<Level> levels_;
};

}  // namespace knoll::grid

// A box of blocks, and the database that says what each is.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "params/value.hpp"

namespace knoll::features {

/// In blocks, along x, y and z.
struct Box {
  std::array<std::int64_t, 3> origin;
  std::array<int, 3> size;

  std::int64_t end(int axis) const { return origin[axis] + size[axis]; }
  std::size_t columns() const { return static_cast<std::size_t>(size[0]) * size[2]; }
  std::size_t volume() const { return columns() * size[1]; }
  /// With one more block on every side.
  Box grown() const {
    return {{origin[0] - 1, origin[1] - 1, origin[2] - 1}, {size[0] + 2, size[1] + 2, size[2] + 2}};
  }
};

/// An index into the block database.
using Block = std::uint8_t;
inline constexpr Block air = 0;

struct BlockType {
  std::string name;
  params::Color color;
  std::array<int, 2> cell;  ///< column and row in the texture atlas
  float opacity = 1;
};

/// The atlas has this many cells a side.
inline constexpr int atlas_cells = 16;

struct BlockGrid {
  Box box;
  std::vector<Block> blocks;  ///< y runs fastest, then x, then z

  /// Positions count from the box's origin.
  std::size_t index(int x, int y, int z) const {
    return (static_cast<std::size_t>(z) * box.size[0] + x) * box.size[1] + y;
  }
};

}  // namespace knoll::features

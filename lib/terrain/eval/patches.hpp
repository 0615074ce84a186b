// Cuts the places asked for into blocks, and puts them on the world's surface.
#pragma once

#include <functional>

#include "terrain/eval/block.hpp"
#include "terrain/eval/places.hpp"

namespace knoll::terrain {

/// Which places a block stands for.
struct Patch {
  std::size_t first;    ///< index of its first place
  std::size_t columns;  ///< without padding
  std::size_t rows;
  std::size_t stride;  ///< between rows of places

  /// Calls copy(from, to, count) for each row, with indices into the block and into the places.
  template <class Copy>
  void each_row(const Copy& copy) const {
    for (std::size_t row = 0; row < rows; ++row) {
      copy(row * padded(columns), first + row * stride, columns);
    }
  }
};

using PatchVisitor = std::function<void(const Block&, const Patch&)>;

/// With `large`, a grid on the plane is cut into patches that suit the grid shortcut.
void each_patch(const Places& places, Surface surface, bool large, const PatchVisitor& visit);

}  // namespace knoll::terrain

// Cuts the places asked for into blocks, and puts them on the world's surface.
#pragma once

#include <cstdint>
#include <functional>

#include "terrain/eval/block.hpp"
#include "terrain/eval/places.hpp"

namespace knoll::terrain {

/// Which places a block stands for.
struct Patch {
  std::size_t first;    ///< index of its first place
  std::size_t columns;  ///< without padding
  std::size_t rows;
  std::size_t stride;                    ///< between rows of places
  const std::uint32_t* order = nullptr;  ///< for a list that was rearranged: each place's own index

  /// Calls copy(from, to, count) for each row, with indices into the block and into the places.
  template <class Copy>
  void each_row(const Copy& copy) const {
    if (order != nullptr) {
      for (std::size_t i = 0; i < columns; ++i) copy(i, order[first + i], 1);
      return;
    }
    for (std::size_t row = 0; row < rows; ++row) {
      copy(row * padded(columns), first + row * stride, columns);
    }
  }
};

using PatchVisitor = std::function<void(const Block&, const Patch&)>;

/// With `large`, a grid on the plane is cut into patches that suit the grid shortcut.
void each_patch(const Places& places, Surface surface, bool large, const PatchVisitor& visit);

/// The same for a list, with neighbours put in one block so that they can share regions.
void each_neighbourhood(const Places& list, Surface surface, const PatchVisitor& visit);

}  // namespace knoll::terrain

// Positions in double, as a lattice cell and a float fraction of it. This holds a millimetre at
// 1e9 m, where float positions would not hold ten metres.
#pragma once

#include <array>
#include <cstdint>

#include "terrain/noise/noise.hpp"

namespace knoll::terrain {

/// Added to a cell's key for each step along an axis. Odd, so keys repeat only after 2^32 cells.
inline constexpr std::array<std::uint32_t, 3> key_strides = {0x9e3779b1, 0x85ebca77, 0xc2b2ae3d};

/// Adding this rounds to a whole number and leaves it in the low bits, with no conversion that
/// could overflow.
inline constexpr double whole_bits = 0x1.8p52;

struct SplitAxis {
  std::uint32_t* key = nullptr;  ///< of the cell, for hashing
  float* fraction = nullptr;     ///< 0 to 1
};

/// Reads and writes padded(count) elements. It is a pass of its own because a processor overlaps
/// the iterations of two short loops better than those of one long one.
SplitAxis split_axis(Scratch& scratch, const double* positions, std::size_t count,
                     const Octave& octave, int axis);

struct SplitPoints {
  std::array<SplitAxis, 3> axes;
  bool is_one_cell;  ///< if false, they may still be
};

/// Every axis of a block.
SplitPoints split_points(Scratch& scratch, const Points& points, const Octave& octave);

}  // namespace knoll::terrain

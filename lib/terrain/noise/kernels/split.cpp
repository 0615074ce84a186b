#include "terrain/noise/kernels/split.hpp"

#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "terrain/noise/kernels/split.cpp"
#include <hwy/foreach_target.h>

#include "terrain/noise/kernels/one_cell-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace knoll::terrain::HWY_NAMESPACE {
namespace {

void split_positions(const double* positions, std::size_t count, const Octave& octave, int axis,
                     const SplitAxis out) {
  const hn::ScalableTag<double> doubles;
  const hn::Rebind<float, decltype(doubles)> narrow;
  const auto frequency = Set(doubles, octave.frequency);
  const auto offset = Set(doubles, octave.offset[axis]);
  const auto rounder = Set(doubles, whole_bits);
  const U stride = splat_word(key_strides[axis]);
  const U first_key = splat_word(octave.keys[axis]);
  for (std::size_t i = 0; i < count; i += lanes) {
    const auto low = LoadU(doubles, positions + i) * frequency + offset;
    const auto low_cell = low + rounder;
    const auto low_rest = DemoteTo(narrow, low - (low_cell - rounder));
#if HWY_TARGET == HWY_SCALAR
    const U index =
        splat_word(static_cast<std::uint32_t>(std::bit_cast<std::uint64_t>(GetLane(low_cell))));
    const F rest = low_rest;
#else
    const auto high = LoadU(doubles, positions + i + lanes / 2) * frequency + offset;
    const auto high_cell = high + rounder;
    const U index = ConcatEven(words, BitCast(words, high_cell), BitCast(words, low_cell));
    const F rest = Combine(floats, DemoteTo(narrow, high - (high_cell - rounder)), low_rest);
#endif
    Store(index * stride + first_key, words, out.key + i);
    store(rest + 0.5F, out.fraction + i);
  }
}

/// Returns whether all the positions were found to share a cell.
bool split_either_way(const double* positions, std::size_t count, const Octave& octave, int axis,
                      const SplitAxis out) {
  OneCell cell(positions, count, octave, axis);
  if (cell.is_likely()) {
    for (std::size_t i = 0; i < count; i += lanes) {
      Store(cell.key(), words, out.key + i);
      store(cell.fraction(i), out.fraction + i);
    }
    if (cell.has_held()) return true;
  }
  split_positions(positions, count, octave, axis, out);
  return false;
}

/// Splits the third axis once for each row.
bool split_rows(const Points& points, const Octave& octave, const SplitAxis out) {
  const std::size_t count = points.count() / lane_group;
  Scratch scratch;
  const SplitAxis rows{scratch.array<std::uint32_t>(count), scratch.array(count)};
  const bool is_one_cell = split_either_way(points.row_levels, padded(count), octave, 2, rows);
  for (std::size_t row = 0; row < count; ++row) {
    const U key = splat_word(rows.key[row]);
    const F fraction = splat(rows.fraction[row]);
    for (std::size_t i = 0; i < lane_group; i += lanes) {
      Store(key, words, out.key + row * lane_group + i);
      store(fraction, out.fraction + row * lane_group + i);
    }
  }
  return is_one_cell;
}

void split_block(const Points& points, const Octave& octave, SplitPoints& out) {
  const Coordinates& positions = points.coordinates();
  for (int axis = 0; axis < points.dims(); ++axis) {
    out.is_one_cell &=
        axis == 2 && points.row_levels != nullptr
            ? split_rows(points, octave, out.axes[axis])
            : split_either_way(positions[axis], points.count(), octave, axis, out.axes[axis]);
  }
}

}  // namespace
}  // namespace knoll::terrain::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace knoll::terrain {

HWY_EXPORT(split_positions);
HWY_EXPORT(split_block);

SplitAxis split_axis(Scratch& scratch, const double* positions, std::size_t count,
                     const Octave& octave, int axis) {
  const SplitAxis out{scratch.array<std::uint32_t>(count), scratch.array(count)};
  HWY_DYNAMIC_DISPATCH(split_positions)(positions, padded(count), octave, axis, out);
  return out;
}

SplitPoints split_points(Scratch& scratch, const Points& points, const Octave& octave) {
  SplitPoints out{{}, true};
  for (int axis = 0; axis < points.dims(); ++axis) {
    out.axes[axis] = {scratch.array<std::uint32_t>(points.count()), scratch.array(points.count())};
  }
  HWY_DYNAMIC_DISPATCH(split_block)(points, octave, out);
  return out;
}

}  // namespace knoll::terrain
#endif

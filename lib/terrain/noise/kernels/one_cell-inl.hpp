// The shortcut for positions that all lie in one cell of a lattice, as a tile's patches do for most
// octaves. It gives the bits of the plain path.

#if defined(KNOLL_ONE_CELL_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef KNOLL_ONE_CELL_INL
#undef KNOLL_ONE_CELL_INL
#else
#define KNOLL_ONE_CELL_INL
#endif

#include <bit>
#include <cmath>

#include "terrain/noise/kernels/lattice-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace knoll::terrain::HWY_NAMESPACE {

/// Takes every position along one axis to be in the cell of the first, and checks as it goes.
class OneCell {
 public:
  /// `count` is a multiple of lane_group.
  HWY_INLINE OneCell(const double* positions, std::size_t count, const Octave& octave, int axis)
      : furthest_(splat(0)),
        positions_(positions),
        frequency_(octave.frequency),
        offset_(octave.offset[axis]) {
    const auto cell_at = [&](std::size_t i) {
      return positions[i] * frequency_ + offset_ + whole_bits;
    };
    const double first = cell_at(0);
    cell_ = first - whole_bits;
    const auto index = static_cast<std::uint32_t>(std::bit_cast<std::uint64_t>(first));
    key_ = index * key_strides[axis] + octave.keys[axis];
    // From 2^51 on, a cell's number no longer fits in the low bits.
    is_likely_ = cell_at(count - 1) == first && cell_at(lane_group - 1) == first &&
                 cell_at(count - lane_group) == first && std::abs(cell_) < 0x1p50;
  }

  /// Whether the corners of the patch share the cell, which nearly always settles it.
  HWY_INLINE bool is_likely() const { return is_likely_; }
  /// Whether every fraction so far was right. Needs is_likely().
  HWY_INLINE bool has_held() const { return AllTrue(floats, furthest_ < splat(0.5F)); }

  HWY_INLINE U key() const { return splat_word(key_); }

  /// Of the vector that starts at position i.
  HWY_INLINE F fraction(std::size_t i) {
    const hn::ScalableTag<double> doubles;
    const auto rest_at = [&](std::size_t at) KNOLL_LAMBDA {
      const auto scaled = LoadU(doubles, positions_ + at) * Set(doubles, frequency_);
      return DemoteTo(hn::Rebind<float, decltype(doubles)>(),
                      scaled + Set(doubles, offset_) - Set(doubles, cell_));
    };
#if HWY_TARGET == HWY_SCALAR
    const F rest = rest_at(i);
#else
    const F rest = Combine(floats, rest_at(i + lanes / 2), rest_at(i));
#endif
    furthest_ = Max(furthest_, Abs(rest));
    return rest + 0.5F;
  }

 private:
  F furthest_;
  const double* positions_;
  double frequency_;
  double offset_;
  double cell_;
  std::uint32_t key_;
  bool is_likely_;
};

/// The three axes of points that have `row_levels`. The positions of `z` are those of the rows.
struct PatchInCell {
  HWY_INLINE PatchInCell(const Points& points, const Octave& octave)
      : rows(padded(points.count() / lane_group)),
        x(points.coordinates()[0], points.count(), octave, 0),
        y(points.coordinates()[1], points.count(), octave, 1),
        z(points.row_levels, rows, octave, 2) {}

  HWY_INLINE bool is_likely() const { return x.is_likely() && y.is_likely() && z.is_likely(); }
  HWY_INLINE bool has_held() const { return x.has_held() && y.has_held() && z.has_held(); }
  HWY_INLINE Cell<3> cell() const { return {{x.key(), y.key(), z.key()}}; }

  std::size_t rows;  ///< padded
  OneCell x;
  OneCell y;
  OneCell z;
};

}  // namespace knoll::terrain::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

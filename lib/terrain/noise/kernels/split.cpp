#include "terrain/noise/kernels/split.hpp"

#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "terrain/noise/kernels/split.cpp"
#include <hwy/foreach_target.h>

#include "terrain/eval/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace knoll::terrain::HWY_NAMESPACE {
namespace {

/// Adding 1.5 * 2^52 rounds to a whole number and leaves it in the low bits, with no conversion
/// that could overflow.
void split_positions(const double* positions, std::size_t count, const Octave& octave, int axis,
                     const SplitAxis out) {
  const hn::ScalableTag<double> doubles;
  const hn::Rebind<float, decltype(doubles)> narrow;
  const auto frequency = Set(doubles, octave.frequency);
  const auto offset = Set(doubles, octave.offset[axis]);
  const auto rounder = Set(doubles, 0x1.8p52);
  const U stride = splat_word(key_strides[axis]);
  const U first_key = splat_word(octave.keys[axis]);
  for (std::size_t i = 0; i < count; i += lanes) {
    const auto low = Load(doubles, positions + i) * frequency + offset;
    const auto low_cell = low + rounder;
    const auto low_rest = DemoteTo(narrow, low - (low_cell - rounder));
#if HWY_TARGET == HWY_SCALAR
    const U index =
        splat_word(static_cast<std::uint32_t>(std::bit_cast<std::uint64_t>(GetLane(low_cell))));
    const F rest = low_rest;
#else
    const auto high = Load(doubles, positions + i + lanes / 2) * frequency + offset;
    const auto high_cell = high + rounder;
    const U index = ConcatEven(words, BitCast(words, high_cell), BitCast(words, low_cell));
    const F rest = Combine(floats, DemoteTo(narrow, high - (high_cell - rounder)), low_rest);
#endif
    Store(index * stride + first_key, words, out.key + i);
    store(rest + 0.5F, out.fraction + i);
  }
}

}  // namespace
}  // namespace knoll::terrain::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace knoll::terrain {

HWY_EXPORT(split_positions);

SplitAxis split_axis(Scratch& scratch, const double* positions, std::size_t count,
                     const Octave& octave, int axis) {
  const SplitAxis out{scratch.array<std::uint32_t>(count), scratch.array(count)};
  HWY_DYNAMIC_DISPATCH(split_positions)(positions, padded(count), octave, axis, out);
  return out;
}

}  // namespace knoll::terrain
#endif

// Runs a noise kernel over a block: finds each point's lattice cell, hashes it, stores the result.
//
// A kernel for D dimensions has two functions. `prepare(Cell<D>)` does what depends on the cell
// alone, and is called again only when a lane enters another cell. `at(prepared, Spot<D>)` returns
// a Sample<D>. It always computes the gradient; the compiler drops it where it is not stored.

#if defined(KNOLL_LATTICE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef KNOLL_LATTICE_INL
#undef KNOLL_LATTICE_INL
#else
#define KNOLL_LATTICE_INL
#endif

#include <array>
#include <bit>

#include "terrain/kernels/lanes-inl.hpp"
#include "terrain/noise.hpp"

HWY_BEFORE_NAMESPACE();
namespace knoll::terrain::HWY_NAMESPACE {

/// Added to a cell's key for each step along an axis. Odd, so keys repeat only after 2^32 cells.
inline constexpr std::array<std::uint32_t, 3> key_strides = {0x9e3779b1, 0x85ebca77, 0xc2b2ae3d};

HWY_INLINE U key_of(U index, const Octave& octave, int axis) {
  return index * splat_word(key_strides[axis]) + splat_word(octave.keys[axis]);
}

HWY_INLINE U stepped(U key, int axis, int steps) {
  return key + splat_word(key_strides[axis] * static_cast<std::uint32_t>(steps));
}

HWY_INLINE U hash_keys(U joined) { return joined * splat_word(0x27d4eb2d); }

/// 1 if that corner of a cell is on the far side along the axis.
constexpr int side(int corner, int axis) { return corner >> axis & 1; }

template <int D>
struct Cell {
  static constexpr int corners = 1 << D;

  U key[D];  // NOLINT(modernize-avoid-c-arrays)

  /// The hash of the cell that lies steps(axis) cells away along each axis.
  template <class Steps>
  HWY_INLINE U hash_at(const Steps& steps) const {
    U joined = Xor(stepped(key[0], 0, steps(0)), stepped(key[1], 1, steps(1)));
    if constexpr (D == 3) joined = Xor(joined, stepped(key[2], 2, steps(2)));
    return hash_keys(joined);
  }

  HWY_INLINE U corner_hash(int corner) const {
    return hash_at([corner](int axis) { return side(corner, axis); });
  }
};

template <int D>
struct Spot {
  Vector<D> fraction;  ///< within the cell, 0 to 1
  Vector<D> absolute;  ///< in cells from the origin, to float precision only

  HWY_INLINE Vector<D> from_corner(int corner) const {
    return Vector<D>::of([&](int axis) KNOLL_LAMBDA {
      return side(corner, axis) == 0 ? fraction[axis] : fraction[axis] - 1;
    });
  }
};

template <int D>
struct Sample {
  F value;
  Vector<D> gradient;  ///< per cell
};

/// Bends a sample smoothly into -1..1, which it reaches at 1.5. For sums with no useful bound.
template <int D>
HWY_INLINE Sample<D> softly_bounded(const Sample<D>& sample) {
  const F x = within(sample.value * (1 / 1.5F), 1);
  return {x * (1.5F - x * x * 0.5F), sample.gradient * (1 - x * x)};
}

/// Blends samples at a cell's corners along x, then y, then z.
template <int D, class AtCorner>
HWY_INLINE Sample<D> blend_corners(const AtCorner& at_corner, const Vector<D>& weight,
                                   const Vector<D>& weight_slope) {
  const auto blend = [&](const Sample<D>& near, const Sample<D>& far, int axis) KNOLL_LAMBDA {
    Sample<D> mixed{lerp(near.value, far.value, weight[axis]),
                    near.gradient + (far.gradient - near.gradient) * weight[axis]};
    mixed.gradient[axis] += (far.value - near.value) * weight_slope[axis];
    return mixed;
  };
  const auto face = [&](int first) KNOLL_LAMBDA {
    return blend(blend(at_corner(first), at_corner(first + 1), 0),
                 blend(at_corner(first + 2), at_corner(first + 3), 0), 1);
  };
  if constexpr (D == 3) return blend(face(0), face(4), 2);
  return face(0);
}

template <int D, class AtCorner>
HWY_INLINE Sample<D> blend_quintic(const AtCorner& at_corner, const Vector<D>& fraction) {
  return blend_corners<D>(
      at_corner, Vector<D>::of([&](int axis) KNOLL_LAMBDA { return quintic(fraction[axis]); }),
      Vector<D>::of([&](int axis) KNOLL_LAMBDA { return quintic_slope(fraction[axis]); }));
}

inline constexpr hn::ScalableTag<double> doubles;
using Wide = hn::Vec<decltype(doubles)>;

struct Split {
  U index;  ///< the cell, modulo 2^32
  F fraction;
  F absolute;
};

/// Splits position * frequency + offset, in double, into a cell and a float fraction. Adding
/// 1.5 * 2^52 rounds to a whole number and leaves it in the low bits, with no conversion that
/// could overflow. `position(k)` loads doubles from lane k on.
template <class Position>
HWY_INLINE Split split_loaded(const Position& position, const Octave& octave, int axis) {
  const Wide frequency = Set(doubles, octave.frequency);
  const Wide offset = Set(doubles, octave.offset[axis]);
  const Wide rounder = Set(doubles, 0x1.8p52);
  const hn::Rebind<float, decltype(doubles)> narrow;
  const Wide low = position(0) * frequency;
  const Wide low_cell = (low + offset) + rounder;
  const auto low_rest = DemoteTo(narrow, (low + offset) - (low_cell - rounder));
#if HWY_TARGET == HWY_SCALAR
  const auto index = static_cast<std::uint32_t>(std::bit_cast<std::uint64_t>(GetLane(low_cell)));
  return {splat_word(index), low_rest + 0.5F, DemoteTo(narrow, low)};
#else
  const Wide high = position(lanes / 2) * frequency;
  const Wide high_cell = (high + offset) + rounder;
  const auto high_rest = DemoteTo(narrow, (high + offset) - (high_cell - rounder));
  return {ConcatEven(words, BitCast(words, high_cell), BitCast(words, low_cell)),
          Combine(floats, high_rest, low_rest) + 0.5F,
          Combine(floats, DemoteTo(narrow, high), DemoteTo(narrow, low))};
#endif
}

HWY_INLINE Split split(const double* position, const Octave& octave, int axis) {
  return split_loaded(
      [position](std::size_t k) KNOLL_LAMBDA { return Load(doubles, position + k); }, octave, axis);
}

/// Calls visit(i, prepared, spot) for each vector of points, starting at point i.
template <int D, class Kernel, class Visit>
HWY_INLINE void each_vector(const Kernel& kernel, const Octave& shared_octave, const Points& points,
                            const Visit& visit) {
  const Octave octave = shared_octave;  // a copy cannot alias the output
  const Coordinates position = points.coordinates();
  const std::size_t count = points.count();
  U index[D];  // NOLINT(modernize-avoid-c-arrays)
  U last[D];   // NOLINT(modernize-avoid-c-arrays)
  const auto prepare = [&]() KNOLL_LAMBDA {
    Cell<D> cell;
    KNOLL_UNROLL
    for (int axis = 0; axis < D; ++axis) {
      cell.key[axis] = key_of(index[axis], octave, axis);
      last[axis] = index[axis];
    }
    return kernel.prepare(cell);
  };
  for (U& start : index) start = splat_word(0);
  auto prepared = prepare();
  // A patch of a grid is lane_group wide, so this walks down its columns.
  for (std::size_t column = 0; column < lane_group; column += lanes) {
    for (std::size_t i = column; i < count; i += lane_group) {
      Spot<D> spot;
      U moved = splat_word(0);
      KNOLL_UNROLL
      for (int axis = 0; axis < D; ++axis) {
        const Split part = split(position[axis] + i, octave, axis);
        index[axis] = part.index;
        spot.fraction[axis] = part.fraction;
        spot.absolute[axis] = part.absolute;
        moved = Or(moved, Xor(part.index, last[axis]));
      }
      if (!AllTrue(words, moved == splat_word(0))) prepared = prepare();
      visit(i, prepared, spot);
    }
  }
}

template <bool WithGradient, int D>
HWY_INLINE void store_sample(const Sample<D>& sample, const Field& out, std::size_t i) {
  store(sample.value, out.value + i);
  KNOLL_UNROLL
  for (int axis = 0; axis < (WithGradient ? D : 0); ++axis) {
    store(sample.gradient[axis], out.gradient[axis] + i);
  }
}

template <int D, bool WithGradient, class Kernel>
HWY_NOINLINE void store_samples(const Kernel kernel, const Octave& octave, const Points& points,
                                const Field out) {
  each_vector<D>(kernel, octave, points,
                 [&](std::size_t i, const auto& prepared, const Spot<D>& spot) KNOLL_LAMBDA {
                   store_sample<WithGradient>(kernel.at(prepared, spot), out, i);
                 });
}

/// Samples Kernel<2> or Kernel<3>, as the points require, made from `options`.
template <template <int> class Kernel, class... Options>
void sample_kernel(const Octave& octave, const Points& points, const Field& out,
                   const Options&... options) {
  if (points.dims() == 2) {
    if (out.axes == 0) return store_samples<2, false>(Kernel<2>{options...}, octave, points, out);
    return store_samples<2, true>(Kernel<2>{options...}, octave, points, out);
  }
  if (out.axes == 0) return store_samples<3, false>(Kernel<3>{options...}, octave, points, out);
  store_samples<3, true>(Kernel<3>{options...}, octave, points, out);
}

}  // namespace knoll::terrain::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

// Runs a noise kernel over a block: finds each point's lattice cell, hashes it, stores the result.
//
// A kernel for D dimensions has two functions. `prepare(Cell<D>)` does what depends on the cell
// alone, and is called again only when a lane enters another cell. `at(prepared, Spot<D>)` returns
// a Sample<D>. It always computes the gradient; the compiler drops it where it is not stored.
//
// Initialise structs of vectors with braces: on arm64 an implicit constructor is compiled without
// the instruction set, and then cannot inline a vector's own.

#if defined(KNOLL_LATTICE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef KNOLL_LATTICE_INL
#undef KNOLL_LATTICE_INL
#else
#define KNOLL_LATTICE_INL
#endif

#include <array>

#include "terrain/eval/lanes-inl.hpp"
#include "terrain/noise/kernels/split.hpp"

HWY_BEFORE_NAMESPACE();
namespace knoll::terrain::HWY_NAMESPACE {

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
  Vector<D> absolute;  ///< in cells from the origin, for 3D kernels with `needs_absolute`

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

template <int D>
HWY_INLINE Sample<D> operator+(const Sample<D>& a, const Sample<D>& b) {
  return {a.value + b.value, a.gradient + b.gradient};
}

/// Scales a sample and bends it smoothly into -1..1, which it reaches at 1.5. For sums with no
/// useful bound.
template <int D>
HWY_INLINE Sample<D> softly_bounded(const Sample<D>& sample, float scale) {
  const F x = within(sample.value * (scale / 1.5F), 1);
  return {(x * 0.5F) * (3 - x * x), sample.gradient * ((1 - x * x) * scale)};
}

/// Blends samples at a cell's corners along x, then y, then z.
template <int D, class AtCorner>
HWY_INLINE Sample<D> blend_corners(const AtCorner& at_corner, const Vector<D>& weight,
                                   const Vector<D>& weight_slope) {
  const auto blend = [&](const Sample<D>& near, const Sample<D>& far, int axis) KNOLL_LAMBDA {
    // In three dimensions, waiting on the last blend costs more than a further multiply.
    const F value = D == 3 ? near.value * (1 - weight[axis]) + far.value * weight[axis]
                           : lerp(near.value, far.value, weight[axis]);
    Sample<D> mixed{value, near.gradient + (far.gradient - near.gradient) * weight[axis]};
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

/// Calls visit(i, prepared, spot) for each vector of points, starting at point i.
template <int D, class Kernel, class Visit>
HWY_INLINE void each_vector(const Kernel& kernel, const Octave& octave, const Points& points,
                            const Visit& visit) {
  const std::size_t count = points.count();
  Scratch scratch;
  const SplitPoints split = split_points(scratch, points, octave);
  const std::array<SplitAxis, 3> axes = split.axes;
  const bool is_one_cell = split.is_one_cell;
  Directions absolute = {};
  if constexpr (D == 3 && requires { Kernel::needs_absolute; }) {
    absolute = scratch.field(count, D).gradient;
    for (int axis = 0; axis < D; ++axis) {
      const double* position = points.coordinates()[axis];
      for (std::size_t i = 0; i < count; ++i)
        absolute[axis][i] = static_cast<float>(position[i] * octave.frequency);
    }
  }
  const auto cell_at = [&](std::size_t i) KNOLL_LAMBDA {
    Cell<D> cell{};
    KNOLL_UNROLL
    for (int axis = 0; axis < D; ++axis) cell.key[axis] = Load(words, axes[axis].key + i);
    return cell;
  };
  const auto is_same_cell = [&](std::size_t i, std::size_t j) KNOLL_LAMBDA {
    U moved = Xor(cell_at(i).key[0], cell_at(j).key[0]);
    KNOLL_UNROLL
    for (int axis = 1; axis < D; ++axis)
      moved = Or(moved, Xor(cell_at(i).key[axis], cell_at(j).key[axis]));
    return AllTrue(words, moved == splat_word(0));
  };
  // A patch of a grid is lane_group wide, so this walks down its columns.
  for (std::size_t column = 0; column < lane_group; column += lanes) {
    for (std::size_t i = column; i < count;) {
      const auto prepared = kernel.prepare(cell_at(i));
      do {
        const auto of = [&](const float* from)
                            KNOLL_LAMBDA { return from != nullptr ? load(from + i) : splat(0); };
        visit(i, prepared,
              Spot<D>{Vector<D>::of([&](int axis)
                                        KNOLL_LAMBDA { return load(axes[axis].fraction + i); }),
                      Vector<D>::of([&](int axis) KNOLL_LAMBDA { return of(absolute[axis]); })});
        i += lane_group;
      } while (i < count && (is_one_cell || is_same_cell(i, i - lane_group)));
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

/// Its gradient is 0 unless it is wanted.
template <bool WithGradient, int D>
HWY_INLINE Sample<D> load_sample(const Field& from, std::size_t i) {
  const auto slope = [&](int axis) KNOLL_LAMBDA {
    return WithGradient ? load(from.gradient[axis] + i) : splat(0);
  };
  return {load(from.value + i), Vector<D>::of(slope)};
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

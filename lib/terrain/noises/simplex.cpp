// Simplex noise, after Ken Perlin (2001) and Stefan Gustavson, "Simplex noise demystified" (2005).
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "terrain/noises/simplex.cpp"
#include <hwy/foreach_target.h>

#include "terrain/kernels/lattice-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace knoll::terrain::HWY_NAMESPACE {
namespace {

template <int D>
struct Simplex {
  static constexpr double skew = D == 2 ? 0.36602540378443865 : 1.0 / 3;
  static constexpr float unskew = D == 2 ? 0.21132487F : 1.0F / 6;
  /// In 2D, one over the largest sum possible; in 3D, what gives a like spread.
  static constexpr float scale = D == 2 ? rough_scale * 93.4F : 0x1p-31F * 108;

  static HWY_INLINE Vector<D> gradient_of(U hash) {
    if constexpr (D == 2) {
      return {{rough_cosine(hash), rough_sine(hash)}};
    } else {
      return Vector<D>::of([&](int axis)
                               KNOLL_LAMBDA { return signed_number(part_of(hash, axis)); });
    }
  }

  /// A corner's ramp, inside a bump that ends before the next simplex.
  static HWY_INLINE Sample<D> bump(U joined_keys, const Vector<D>& offset) {
    const Vector<D> gradient = gradient_of(hash_keys(joined_keys));
    const F ramp = dot(gradient, offset);
    const F t = at_least(0.5F - dot(offset, offset), 0);
    const F square = t * t;
    return {square * square * ramp,
            gradient * (square * square) - offset * (square * t * ramp * 8)};
  }

  /// For each axis, whether the path from the first corner to the last has taken it by that step.
  /// Axes are taken in order of falling fraction.
  static HWY_INLINE auto is_taken(const Vector<D>& f, int axis, int step) {
    const auto x_first = f[0] >= f[1];
    if constexpr (D == 2) {
      return axis == 0 ? x_first : Not(x_first);
    } else {
      const auto a = axis == 0 ? x_first : axis == 1 ? Not(x_first) : Not(f[0] >= f[2]);
      const auto b = axis == 0 ? f[0] >= f[2] : axis == 1 ? f[1] >= f[2] : Not(f[1] >= f[2]);
      return step == 1 ? And(a, b) : Or(a, b);
    }
  }

  static HWY_INLINE Sample<D> at(const Cell<D>& cell, const Vector<D>& fraction) {
    F total = fraction[0] + fraction[1];
    if constexpr (D == 3) total += fraction[2];
    const F shift = total * unskew;
    Sample<D> sum;
    KNOLL_UNROLL
    for (int step = 0; step <= D; ++step) {
      U keys = splat_word(0);
      Vector<D> offset;
      KNOLL_UNROLL
      for (int axis = 0; axis < D; ++axis) {
        const F near = fraction[axis] - shift;
        const U far_key = stepped(cell.key[axis], axis, 1);
        const float back = unskew * static_cast<float>(step);
        U key = step == 0 ? cell.key[axis] : far_key;
        offset[axis] = step == 0 ? near : near + (back - 1);
        if (step > 0 && step < D) {
          const auto taken = is_taken(fraction, axis, step);
          key = IfThenElse(RebindMask(words, taken), far_key, cell.key[axis]);
          offset[axis] = near + IfThenElse(taken, splat(back - 1), splat(back));
        }
        keys = axis == 0 ? key : Xor(keys, key);
      }
      const Sample<D> part = bump(keys, offset);
      sum = step == 0 ? part : Sample<D>{sum.value + part.value, sum.gradient + part.gradient};
    }
    sum = {sum.value * scale, sum.gradient * splat(scale)};
    return D == 2 ? sum : softly_bounded(sum);
  }
};

/// The lattice is skewed, and a cell's corners depend on the point, so nothing is prepared.
template <int D, bool WithGradient>
HWY_NOINLINE void store_simplex(const Octave octave, const Points& points, const Field out) {
  const Coordinates position = points.coordinates();
  for (std::size_t i = 0; i < out.count; i += lanes) {
    Cell<D> cell;
    Vector<D> fraction;
    KNOLL_UNROLL
    for (int axis = 0; axis < D; ++axis) {
      const auto skewed = [&](std::size_t lane) KNOLL_LAMBDA {
        const auto along = [&](int other)
                               KNOLL_LAMBDA { return Load(doubles, position[other] + i + lane); };
        const Wide total = D == 2 ? along(0) + along(1) : along(0) + along(1) + along(D - 1);
        return along(axis) + total * Set(doubles, Simplex<D>::skew);
      };
      const Split part = split_loaded(skewed, octave, axis);
      cell.key[axis] = key_of(part.index, octave, axis);
      fraction[axis] = part.fraction;
    }
    store_sample<WithGradient>(Simplex<D>::at(cell, fraction), out, i);
  }
}

void sample_simplex(const Octave& octave, const Points& points, const Field& out) {
  const auto plain = points.dims() == 2 ? store_simplex<2, false> : store_simplex<3, false>;
  const auto sloped = points.dims() == 2 ? store_simplex<2, true> : store_simplex<3, true>;
  (out.axes == 0 ? plain : sloped)(octave, points, out);
}

}  // namespace
}  // namespace knoll::terrain::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace knoll::terrain {

HWY_EXPORT(sample_simplex);

NoiseType simplex_type() {
  return {
      "simplex",
      "Like `perlin` on a triangular lattice: rounder, with more contrast.",
      {},
      [](const params::Value&, int dims) {
        return Noise{
            .sample = [](auto&... request) { HWY_DYNAMIC_DISPATCH(sample_simplex)
                                             (request...); },
            .cost = dims == 2 ? 1.2 : 2.2};
      }};
}

}  // namespace knoll::terrain
#endif

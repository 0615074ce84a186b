// Simplex noise, after Ken Perlin (2001) and Stefan Gustavson, "Simplex noise demystified" (2005).
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "terrain/noise/types/simplex.cpp"
#include <hwy/foreach_target.h>

#include "terrain/noise/kernels/lattice-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace knoll::terrain::HWY_NAMESPACE {
namespace {

template <int D>
struct Simplex {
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

  HWY_INLINE Cell<D> prepare(const Cell<D>& cell) const { return cell; }

  HWY_INLINE Sample<D> at(const Cell<D>& cell, const Spot<D>& spot) const {
    const Vector<D>& fraction = spot.fraction;
    F total = fraction[0] + fraction[1];
    if constexpr (D == 3) total += fraction[2];
    const F shift = total * unskew;
    Sample<D> sum{};
    KNOLL_UNROLL
    for (int step = 0; step <= D; ++step) {
      U keys = splat_word(0);
      Vector<D> offset{};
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
    if constexpr (D == 3) return softly_bounded(sum, scale);
    return {sum.value * scale, sum.gradient * splat(scale)};
  }
};

void sample_skewed(const Octave& octave, const Points& skewed, const Field& out) {
  sample_kernel<Simplex>(octave, skewed, out);
}

}  // namespace
}  // namespace knoll::terrain::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace knoll::terrain {

HWY_EXPORT(sample_skewed);

NoiseType simplex_type() {
  return {"simplex",
          "Like `perlin` on a triangular lattice: rounder, with more contrast.",
          {},
          [](const params::Value&, int dims) {
            return Noise{.sample = KNOLL_DISPATCHED(sample_skewed),
                         .cost = dims == 2 ? 1.1 : 1.8,
                         .skew = dims == 2 ? 0.36602540378443865 : 1.0 / 3};
          }};
}

}  // namespace knoll::terrain
#endif

// Simplex noise, after Ken Perlin (2001) and Stefan Gustavson, "Simplex noise demystified" (2005).
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "terrain/noise/types/simplex.cpp"
#include <hwy/foreach_target.h>

#include "terrain/noise/kernels/one_cell-inl.hpp"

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
  static HWY_INLINE Sample<D> bump(const Vector<D>& gradient, const Vector<D>& offset) {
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

  /// From the cell's first corner, in unskewed space.
  static HWY_INLINE Vector<D> offset_of(const Vector<D>& fraction) {
    F total = fraction[0] + fraction[1];
    if constexpr (D == 3) total += fraction[2];
    return Vector<D>::of([&](int axis) KNOLL_LAMBDA { return fraction[axis] - total * unskew; });
  }

  struct Corner {
    Vector<D> gradient;
    Vector<D> back;  ///< to the cell's first corner
  };

  /// The corner that the path through a point's simplex has reached by that step.
  static HWY_INLINE Corner corner(const Cell<D>& cell, const Vector<D>& fraction, int step) {
    const float skewing = unskew * static_cast<float>(step);
    U keys = splat_word(0);
    Vector<D> back{};
    KNOLL_UNROLL
    for (int axis = 0; axis < D; ++axis) {
      const U far_key = stepped(cell.key[axis], axis, 1);
      U key = step == 0 ? cell.key[axis] : far_key;
      back[axis] = splat(step == 0 ? 0 : skewing - 1);
      if (step > 0 && step < D) {
        const auto taken = is_taken(fraction, axis, step);
        key = IfThenElse(RebindMask(words, taken), far_key, cell.key[axis]);
        back[axis] = IfThenElse(taken, back[axis], splat(skewing));
      }
      keys = axis == 0 ? key : Xor(keys, key);
    }
    return {gradient_of(hash_keys(keys)), back};
  }

  static HWY_INLINE Sample<D> finished(const Sample<D>& sum) {
    if constexpr (D == 3) return softly_bounded(sum, scale);
    return {sum.value * scale, sum.gradient * splat(scale)};
  }

  HWY_INLINE Cell<D> prepare(const Cell<D>& cell) const { return cell; }

  HWY_INLINE Sample<D> at(const Cell<D>& cell, const Spot<D>& spot) const {
    const Vector<D> offset = offset_of(spot.fraction);
    Sample<D> sum = bump(corner(cell, spot.fraction, 0).gradient, offset);
    KNOLL_UNROLL
    for (int step = 1; step <= D; ++step) {
      const Corner next = corner(cell, spot.fraction, step);
      sum = sum + bump(next.gradient, offset + next.back);
    }
    return finished(sum);
  }
};

/// A box around some points in a cell.
struct Box {
  /// Whether all of it lies in one simplex, as it does if no two axes share a fraction.
  bool is_in_one_simplex() const {
    const auto differ = [this](int a, int b) { return high[a] < low[b] || high[b] < low[a]; };
    return differ(0, 1) && differ(0, 2) && differ(1, 2);
  }

  float radius() const {
    float square = 0;
    for (int axis = 0; axis < 3; ++axis)
      square += (high[axis] - low[axis]) * (high[axis] - low[axis]);
    return std::sqrt(square) / 2;
  }

  std::array<float, 3> low;
  std::array<float, 3> high;
};

/// The shortcut for points in one simplex. They share its corners, and the bumps of some of those
/// end short of them all, and so would add exactly nothing.
template <bool WithGradient>
HWY_INLINE void sample_in_one_simplex(const Cell<3>& cell, const Box& box,
                                      const Vector<3>* fractions, const Field& out) {
  using Kernel = Simplex<3>;
  const auto middle = Vector<3>::of(
      [&](int axis) KNOLL_LAMBDA { return splat((box.low[axis] + box.high[axis]) / 2); });
  // A bump's radius is the root of a half, and unskewing brings no two points further apart.
  const float reach = 0.708F + box.radius();
  const Vector<3>& first = fractions[0];
  const std::array corners = {Kernel::corner(cell, first, 0), Kernel::corner(cell, first, 1),
                              Kernel::corner(cell, first, 2), Kernel::corner(cell, first, 3)};
  std::array<bool, 4> reaches{};
  for (int step = 0; step <= 3; ++step) {
    const Vector<3> apart = Kernel::offset_of(middle) + corners[step].back;
    reaches[step] = GetLane(dot(apart, apart)) <= reach * reach;
  }
  for (std::size_t i = 0; i < out.count; i += lanes) {
    const Vector<3> offset = Kernel::offset_of(fractions[i / lanes]);
    Sample<3> sum{splat(0), Vector<3>::zero()};
    if (reaches[0]) sum = Kernel::bump(corners[0].gradient, offset);
    KNOLL_UNROLL
    for (int step = 1; step <= 3; ++step) {
      if (reaches[step])
        sum = sum + Kernel::bump(corners[step].gradient, offset + corners[step].back);
    }
    store_sample<WithGradient>(Kernel::finished(sum), out, i);
  }
}

/// The shortcut for points in space that lie in one cell. False if they do not.
template <bool WithGradient>
HWY_NOINLINE bool sample_in_one_cell(const Octave& octave, const Points& points, const Field out) {
  const auto along = [&](int axis) KNOLL_LAMBDA {
    return OneCell(points.coordinates()[axis], out.count, octave, axis);
  };
  if (!along(0).is_likely() || !along(1).is_likely() || !along(2).is_likely()) return false;
  Scratch scratch;
  auto* fractions = scratch.array<Vector<3>>(out.count / lanes);
  Cell<3> cell{};
  Box box{};
  for (int axis = 0; axis < 3; ++axis) {
    OneCell own = along(axis);
    F low = splat(1);
    F high = splat(0);
    for (std::size_t i = 0; i < out.count; i += lanes) {
      const F fraction = fractions[i / lanes][axis] = own.fraction(i);
      low = Min(low, fraction);
      high = Max(high, fraction);
    }
    if (!own.has_held()) return false;
    cell.key[axis] = own.key();
    box.low[axis] = GetLane(MinOfLanes(floats, low));
    box.high[axis] = GetLane(MaxOfLanes(floats, high));
  }
  if (box.is_in_one_simplex()) {
    sample_in_one_simplex<WithGradient>(cell, box, fractions, out);
    return true;
  }
  for (std::size_t i = 0; i < out.count; i += lanes) {
    const Vector<3>& fraction = fractions[i / lanes];
    store_sample<WithGradient>(Simplex<3>{}.at(cell, {fraction, fraction}), out, i);
  }
  return true;
}

void sample_skewed(const Octave& octave, const Points& skewed, const Field& out) {
  const auto shortcut = out.axes == 0 ? sample_in_one_cell<false> : sample_in_one_cell<true>;
  if (skewed.dims() == 3 && shortcut(octave, skewed, out)) return;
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

// Vector arithmetic for the kernels, compiled once for each instruction set.
// Only operations that round alike everywhere appear here: + - * /, Sqrt, Floor, compare and
// select, and integers. MulAdd, Round, reciprocal estimates and Highway's maths do not.

#if defined(KNOLL_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef KNOLL_LANES_INL
#undef KNOLL_LANES_INL
#else
#define KNOLL_LANES_INL
#endif

#include <hwy/highway.h>

#include <array>
#include <cstdint>

#define KNOLL_UNROLL _Pragma("GCC unroll 8")
#define KNOLL_LAMBDA HWY_ATTR __attribute__((always_inline))
/// A callable that picks the exported function for the instruction set in use at each call.
#define KNOLL_DISPATCHED(name) \
  [](const auto&... request) { HWY_DYNAMIC_DISPATCH(name)(request...); }

HWY_BEFORE_NAMESPACE();
namespace knoll::terrain::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

inline constexpr hn::ScalableTag<float> floats;
inline constexpr hn::ScalableTag<std::uint32_t> words;
inline constexpr hn::ScalableTag<std::int32_t> signed_words;
inline constexpr std::size_t lanes = hn::MaxLanes(floats);

using F = hn::Vec<decltype(floats)>;
using U = hn::Vec<decltype(words)>;

HWY_INLINE F splat(float x) { return Set(floats, x); }
HWY_INLINE U splat_word(std::uint32_t x) { return Set(words, x); }
HWY_INLINE F load(const float* from) { return Load(floats, from); }
HWY_INLINE void store(F x, float* to) { Store(x, floats, to); }

HWY_INLINE F operator+(F a, float b) { return Add(a, splat(b)); }
HWY_INLINE F operator-(F a, float b) { return Sub(a, splat(b)); }
HWY_INLINE F operator*(F a, float b) { return Mul(a, splat(b)); }
HWY_INLINE F operator-(float a, F b) { return Sub(splat(a), b); }
HWY_INLINE F operator/(float a, F b) { return Div(splat(a), b); }

HWY_INLINE F lerp(F a, F b, F t) { return a + t * (b - a); }
HWY_INLINE F at_least(F x, float low) { return Max(x, splat(low)); }
HWY_INLINE F at_most(F x, float high) { return Min(x, splat(high)); }
HWY_INLINE F within(F x, float bound) { return at_most(at_least(x, -bound), bound); }

/// A bit for each lane, with the first lowest. Highway's own CompressStore is far slower than
/// walking these.
template <class Mask>
HWY_INLINE std::uint32_t bits_of(Mask mask) {
  std::array<std::uint8_t, 8> bytes{};
  StoreMaskBits(floats, mask, bytes.data());
  return bytes[0] | bytes[1] << 8;
}

/// Perlin's fade, with no jump in slope or curvature at 0 and 1, and its derivative.
HWY_INLINE F quintic(F t) { return (t * t * t) * (t * t * 6 + (10 - t * 15)); }
HWY_INLINE F quintic_slope(F t) {
  const F hump = t * (1 - t);
  return hump * hump * 30;
}

HWY_INLINE F cubic(F t) { return t * t * (3 - t * 2); }
HWY_INLINE F cubic_slope(F t) { return t * (1 - t) * 6; }

/// A hash as a number from -2^31 to 2^31. A hash's high bits are its best.
HWY_INLINE F signed_number(U hash) { return ConvertTo(floats, BitCast(signed_words, hash)); }

/// A hash as a number from -1 to 1.
HWY_INLINE F signed_unit(U hash) { return signed_number(hash) * 0x1p-31F; }

/// The `part`th (0 to 3) of several independent numbers in one hash, moved to the high bits.
HWY_INLINE U part_of(U hash, int part) { return part == 0 ? hash : ShiftLeftSame(hash, 6 * part); }

/// A second hash from a first.
HWY_INLINE U rehash(U hash) { return Xor(hash, hn::ShiftRight<15>(hash)) * splat_word(0x2c1b3c6d); }

inline constexpr float rough_scale = 0x1p-60F;
inline constexpr std::uint32_t quarter_turn = 1U << 30;

/// Two parabolas within 6 % of a sine, divided by rough_scale. A full turn is 2^32.
HWY_INLINE F rough_sine(U angle) {
  const F x = signed_number(angle);
  return x * (0x1p31F - Abs(x));
}
HWY_INLINE F rough_cosine(U angle) { return rough_sine(angle + splat_word(quarter_turn)); }

inline constexpr float two_pi = 6.2831853F;

/// sin(2 pi turns), within 3e-5 and never beyond 1.
HWY_INLINE F sine(F turns) {
  const F x = (turns - Floor(turns + 0.5F)) * 2;
  const F square = x * x;
  const F tail = (square * -0.0636897F + 0.5174861F) * square - 2.0247571F;
  return x * (1 - square) * (tail * square + 3.1414893F);
}
HWY_INLINE F cosine(F turns) { return sine(turns + 0.25F); }

// The three stages of turns_of(). The polynomial is Abramowitz and Stegun's 4.4.49.
HWY_INLINE F lesser_tangent(F y, F x) {
  return Min(Abs(x), Abs(y)) / at_least(Max(Abs(x), Abs(y)), 1e-30F);
}
HWY_INLINE F turns_of_tangent(F ratio) {
  const F square = ratio * ratio;
  F sum = splat(0.0028662257F);
  KNOLL_UNROLL
  for (const float term : {-0.0161657367F, 0.0429096138F, -0.0752896400F, 0.1065626393F,
                           -0.1420889944F, 0.1999355085F, -0.3333314528F, 1.0F}) {
    sum = sum * square + term;
  }
  return sum * ratio * (1 / two_pi);
}
HWY_INLINE F in_octant(F turns, F y, F x) {
  turns = IfThenElse(Abs(y) > Abs(x), 0.25F - turns, turns);
  turns = IfThenElse(x < splat(0), 0.5F - turns, turns);
  return IfThenElse(y < splat(0), Neg(turns), turns);
}

/// The angle of (x, y) in turns, -0.5 to 0.5.
HWY_INLINE F turns_of(F y, F x) { return in_octant(turns_of_tangent(lesser_tangent(y, x)), y, x); }

template <int D>
struct Vector {
  F along[D];  // NOLINT(modernize-avoid-c-arrays): std::array drops a vector type's attributes

  HWY_INLINE F& operator[](int axis) { return along[axis]; }
  HWY_INLINE const F& operator[](int axis) const { return along[axis]; }

  /// The vector whose components are component(0), component(1), ...
  template <class Component>
  static HWY_INLINE Vector of(const Component& component) {
    if constexpr (D == 2) {
      return {{component(0), component(1)}};
    } else {
      return {{component(0), component(1), component(2)}};
    }
  }

  static HWY_INLINE Vector zero() {
    return of([](int) KNOLL_LAMBDA { return splat(0); });
  }
};

template <int D>
HWY_INLINE Vector<D> operator+(const Vector<D>& a, const Vector<D>& b) {
  return Vector<D>::of([&](int axis) KNOLL_LAMBDA { return a[axis] + b[axis]; });
}

template <int D>
HWY_INLINE Vector<D> operator-(const Vector<D>& a, const Vector<D>& b) {
  return Vector<D>::of([&](int axis) KNOLL_LAMBDA { return a[axis] - b[axis]; });
}

template <int D>
HWY_INLINE Vector<D> operator*(const Vector<D>& a, F scale) {
  return Vector<D>::of([&](int axis) KNOLL_LAMBDA { return a[axis] * scale; });
}

template <int D, class Mask>
HWY_INLINE Vector<D> choose(Mask mask, const Vector<D>& yes, const Vector<D>& no) {
  return Vector<D>::of([&](int axis)
                           KNOLL_LAMBDA { return IfThenElse(mask, yes[axis], no[axis]); });
}

template <int D>
HWY_INLINE F dot(const Vector<D>& a, const Vector<D>& b) {
  const F sum = a[0] * b[0] + a[1] * b[1];
  if constexpr (D == 3) return sum + a[2] * b[2];
  return sum;
}

HWY_INLINE Vector<3> cross(const Vector<3>& a, const Vector<3>& b) {
  return {{a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]}};
}

/// The zero vector stays zero.
template <int D>
HWY_INLINE Vector<D> unit(const Vector<D>& a) {
  return a * (1 / Sqrt(dot(a, a) + 1e-30F));
}

}  // namespace knoll::terrain::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

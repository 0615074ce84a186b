// Plain loops over a block, vectorised by the compiler: the arithmetic between the noise kernels.
// Scalar IEEE operations give the same bits at any vector width, so no care is needed beyond
// keeping each point's work independent of the others'.
#pragma once

#include <cstddef>

#include "math/simd.hpp"
#include "terrain/eval/scratch.hpp"

#if defined(__clang__)
#define KNOLL_POINTS_ARE_INDEPENDENT _Pragma("clang loop interleave_count(1)")
#else
#define KNOLL_POINTS_ARE_INDEPENDENT _Pragma("GCC ivdep")
#endif

namespace knoll::terrain {
namespace detail {

template <class Body>
[[gnu::always_inline]] inline void loop(std::size_t count, Body body) {
  count = count / lane_group * lane_group;  // tells the compiler that there is no remainder
  KNOLL_POINTS_ARE_INDEPENDENT
  for (std::size_t i = 0; i < count; ++i) body(i);
}

#if defined(__x86_64__)
template <class Body>
[[gnu::target("avx2"), gnu::flatten]] void wide_loop(std::size_t count, const Body& body) {
  loop(count, body);
}
#endif

/// 1, defined where the compiler cannot see it.
[[gnu::visibility("hidden")]] extern const float unknown_one;

/// The same number, but never a known constant. GCC turns a comparison with a constant into
/// branches and then into several blends, where any other becomes one min or max instruction.
[[gnu::always_inline]] inline float unknown(float x) {
  return __builtin_constant_p(x) != 0 ? x * unknown_one : x;
}

}  // namespace detail

/// Calls body(i) for each i below `count`, a multiple of lane_group. Capture by value.
template <class Body>
[[gnu::flatten]] void each_point(std::size_t count, const Body& body) {
#if defined(__x86_64__)
  if (math::simd_is_wide()) return detail::wide_loop(count, body);
#endif
  detail::loop(count, body);
}

// These take values, where the standard library's take references that hinder vectorisation.
inline float lesser(float a, float b) {
  a = detail::unknown(a);
  b = detail::unknown(b);
  return a < b ? a : b;
}
inline float greater(float a, float b) {
  a = detail::unknown(a);
  b = detail::unknown(b);
  return a > b ? a : b;
}
inline float between(float x, float low, float high) { return lesser(greater(x, low), high); }
inline float saturate(float x) { return between(x, 0, 1); }
inline float smoothstep(float t) { return t * t * (3 - 2 * t); }
inline float smoothstep_slope(float t) { return 6 * t * (1 - t); }

// Values and gradients are held to these between steps, so that no product overflows to infinity.
// A value that is not a number passes, so that tests can see it before the last clamp.
inline float limit_value(float x) { return lesser(1e9F, greater(-1e9F, x)); }
inline float limit_gradient(float x) { return between(x, -1e6F, 1e6F); }

/// One number for every point, or one each.
struct Weights {
  float all = 1;
  const float* each = nullptr;

  /// Calls use(weight), where weight(i) is point i's. Both cases run the same formula.
  template <class Use>
  void apply(const Use& use) const {
    if (each == nullptr) return use([weight = all](std::size_t) { return weight; });
    use([weights = each](std::size_t i) { return weights[i]; });
  }

  bool is_zero() const { return each == nullptr && all == 0; }
};

}  // namespace knoll::terrain

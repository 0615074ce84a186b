// Where points lie along and beside a reach, for the painting kernels.

#if defined(KNOLL_STROKE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef KNOLL_STROKE_INL
#undef KNOLL_STROKE_INL
#else
#define KNOLL_STROKE_INL
#endif

#include "terrain/eval/lanes-inl.hpp"
#include "terrain/water/brush.hpp"

HWY_BEFORE_NAMESPACE();
namespace knoll::terrain::HWY_NAMESPACE {

HWY_INLINE F share_of(F x) { return at_most(at_least(x, 0), 1); }
HWY_INLINE F along(float head, float foot, F t) { return t * (foot - head) + head; }

/// Metres along a reach's line from its start, and to the side of that line.
struct Beside {
  F u;
  F v;
};

HWY_INLINE Beside beside(const Stroke& stroke, const Brush& brush, std::size_t i) {
  const F x = load(&brush.at[0][i]) - stroke.from[0];
  const F y = load(&brush.at[1][i]) - stroke.from[1];
  const F z = load(&brush.at[2][i]) - stroke.from[2];
  return {x * stroke.along[0] + y * stroke.along[1] + z * stroke.along[2],
          x * stroke.side[0] + y * stroke.side[1] + z * stroke.side[2]};
}

/// How far the course lies to the side of its line, `t` of the way along. It is Hermite's cubic,
/// carried on smoothly beyond both ends.
HWY_INLINE F curve_of(const Reach& reach, F t) {
  const auto arc = [&](F s, float heading) KNOLL_LAMBDA {
    const F rest = at_least(1 - Abs(s), 0);
    return s * (rest * rest) *
           (std::clamp(heading, -sharpest_heading, sharpest_heading) * reach.length_m);
  };
  return arc(t, reach.head.heading) - arc(1 - t, reach.foot.heading);
}

}  // namespace knoll::terrain::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

// Where points lie along and beside a reach, for the painting kernels.

#if defined(KNOLL_STROKE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef KNOLL_STROKE_INL
#undef KNOLL_STROKE_INL
#else
#define KNOLL_STROKE_INL
#endif

#include "terrain/eval/lanes-inl.hpp"
#include "terrain/water/stroke.hpp"

HWY_BEFORE_NAMESPACE();
namespace knoll::terrain::HWY_NAMESPACE {

HWY_INLINE F share_of(F x) { return at_most(at_least(x, 0), 1); }
HWY_INLINE F along(const Line::Run& run, F t) { return t * run.change + run.head; }

/// Metres along a reach's line from its start, and to the side of that line.
struct Beside {
  F u;
  F v;
  F square_m;  ///< of the distance to the part of the line between its ends
};

HWY_INLINE Beside beside(const Stroke& stroke, const Vector<3>& point) {
  const F x = point[0] - stroke.from[0];
  const F y = point[1] - stroke.from[1];
  const F z = point[2] - stroke.from[2];
  const Line& line = *stroke.line;
  const F u = x * line.along[0] + y * line.along[1] + z * line.along[2];
  const F v = x * line.side[0] + y * line.side[1] + z * line.side[2];
  const F past = u - at_most(at_least(u, 0), line.length_m);
  return {u, v, past * past + v * v};
}

HWY_INLINE Vector<3> points_of(const Brush& brush, std::size_t i) {
  return {{load(brush.at(0) + i), load(brush.at(1) + i), load(brush.at(2) + i)}};
}

/// How far the course lies to the side of its line, `t` of the way along. It is Hermite's cubic,
/// carried on smoothly beyond both ends.
HWY_INLINE F curve_of(const Line& line, F t) {
  const auto arc = [](F s, float size_m) KNOLL_LAMBDA {
    const F rest = at_least(1 - Abs(s), 0);
    return (s * size_m) * (rest * rest);
  };
  return arc(t, line.head_curve_m) - arc(1 - t, line.foot_curve_m);
}

}  // namespace knoll::terrain::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

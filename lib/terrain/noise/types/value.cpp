// Value noise: a hashed height at each lattice corner, blended.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "terrain/noise/types/value.cpp"
#include <hwy/foreach_target.h>

#include "terrain/noise/kernels/rows-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace knoll::terrain::HWY_NAMESPACE {
namespace {

template <int D>
struct Value {
  /// Just under 1, so that rounding in the blend cannot leave -1..1.
  static HWY_INLINE F height(U hash) { return signed_number(hash) * 0x1.fffep-32F; }

  struct Edge {
    F left;
    F right;
  };

  struct Line {
    F level;
  };

  struct Corners {
    F height[Cell<D>::corners];  // NOLINT(modernize-avoid-c-arrays)
  };

  static HWY_INLINE Edge edge(U left, U right) { return {height(left), height(right)}; }
  static HWY_INLINE Line line(const Edge& edge, F, F weight) {
    return {lerp(edge.left, edge.right, weight)};
  }
  static HWY_INLINE F across(const Line& north, const Line& south, F, F weight) {
    return lerp(north.level, south.level, weight);
  }

  HWY_INLINE Corners prepare(const Cell<D>& cell) const {
    Corners corners{};
    KNOLL_UNROLL
    for (int corner = 0; corner < cell.corners; ++corner) {
      corners.height[corner] = height(cell.corner_hash(corner));
    }
    return corners;
  }

  HWY_INLINE Sample<D> at(const Corners& corners, const Spot<D>& spot) const {
    const auto level = [&](int corner) KNOLL_LAMBDA {
      return Sample<D>{corners.height[corner], Vector<D>::zero()};
    };
    return blend_quintic<D>(level, spot.fraction);
  }
};

void sample_value(const Octave& octave, const Points& points, const Field& out) {
  if (points.dims() == 2) return sample_plane_by_rows<Value<2>>(octave, points, out);
  if (out.axes == 0) return store_samples<3, false>(Value<3>{}, octave, points, out);
  store_samples<3, true>(Value<3>{}, octave, points, out);
}

}  // namespace
}  // namespace knoll::terrain::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace knoll::terrain {

HWY_EXPORT(sample_value);

NoiseType value_type() {
  const auto make = [](const params::Value&, int dims) -> Noise {
    return {.sample = KNOLL_DISPATCHED(sample_value),
            .cost = dims == 2 ? 0.7 : 1.2,
            .pace = dims == 2 ? Pace{0.65, 1, 0.2} : Pace{1.1, 1.7},
            .has_grid_shortcut = dims == 2};
  };
  return {
      "value", "Random heights on a square lattice, blended. Blockier than `perlin`.", {}, make};
}

}  // namespace knoll::terrain
#endif

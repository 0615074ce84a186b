// Gradient noise, after Ken Perlin, "Improving Noise" (2002), with hashed gradients.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "terrain/noise/types/perlin.cpp"
#include <hwy/foreach_target.h>

#include "terrain/noise/kernels/rows-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace knoll::terrain::HWY_NAMESPACE {
namespace {

template <int D>
struct Perlin;

/// Gradients point in every direction and are 1 to 1.061 long, so the sum stays within 0.75.
template <>
struct Perlin<2> {
  static constexpr float scale = rough_scale / 0.7501F;

  struct Edge {
    Vector<2> left;
    Vector<2> right;
  };

  /// Along a line of the lattice the noise is level + slope * (distance south of the line).
  struct Line {
    F level;
    F slope;
  };

  struct Corners {
    Edge north;
    Edge south;
  };

  static HWY_INLINE Edge edge(U left, U right) {
    return {{{rough_cosine(left), rough_sine(left)}}, {{rough_cosine(right), rough_sine(right)}}};
  }

  static HWY_INLINE Line line(const Edge& edge, F x, F weight) {
    return {lerp(edge.left[0] * x, edge.right[0] * (x - 1), weight),
            lerp(edge.left[1], edge.right[1], weight)};
  }

  static HWY_INLINE F across(const Line& north, const Line& south, F z, F weight) {
    const F to_south = weight * scale;
    const F to_north = scale - to_south;
    return (north.level + north.slope * z) * to_north +
           (south.level + south.slope * (z - 1)) * to_south;
  }

  HWY_INLINE Corners prepare(const Cell<2>& cell) const {
    return {edge(cell.corner_hash(0), cell.corner_hash(1)),
            edge(cell.corner_hash(2), cell.corner_hash(3))};
  }

  HWY_INLINE Sample<2> at(const Corners& corners, const Spot<2>& spot) const {
    const auto ramp = [&](int corner) KNOLL_LAMBDA {
      const Edge& both = side(corner, 1) == 0 ? corners.north : corners.south;
      const Vector<2>& gradient = side(corner, 0) == 0 ? both.left : both.right;
      return Sample<2>{dot(gradient, spot.from_corner(corner)), gradient};
    };
    const F x = spot.fraction[0];
    const F z = spot.fraction[1];
    return {across(line(corners.north, x, quintic(x)), line(corners.south, x, quintic(x)), z,
                   quintic(z)),
            blend_quintic<2>(ramp, spot.fraction).gradient * splat(scale)};
  }
};

/// Gradients fill a cube. The scale gives the same spread as in 2D.
template <>
struct Perlin<3> {
  static constexpr float scale = 0x1p-31F * 1.62F;

  struct Corners {
    std::array<Vector<3>, 8> gradient;
  };

  HWY_INLINE Corners prepare(const Cell<3>& cell) const {
    Corners corners{};
    KNOLL_UNROLL
    for (int corner = 0; corner < 8; ++corner) {
      const U hash = cell.corner_hash(corner);
      corners.gradient[corner] =
          Vector<3>::of([&](int axis) KNOLL_LAMBDA { return signed_number(part_of(hash, axis)); });
    }
    return corners;
  }

  HWY_INLINE Sample<3> at(const Corners& corners, const Spot<3>& spot) const {
    const auto ramp = [&](int corner) KNOLL_LAMBDA {
      const Vector<3>& gradient = corners.gradient[corner];
      return Sample<3>{dot(gradient, spot.from_corner(corner)), gradient};
    };
    return softly_bounded(blend_quintic<3>(ramp, spot.fraction), scale);
  }
};

void sample_perlin(const Octave& octave, const Points& points, const Field& out) {
  sample_kernel_by_rows<Perlin>(octave, points, out);
}

}  // namespace
}  // namespace knoll::terrain::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace knoll::terrain {

HWY_EXPORT(sample_perlin);

Noise perlin_noise(int dims) {
  return {.sample = KNOLL_DISPATCHED(sample_perlin),
          .cost = dims == 2 ? 1.0 : 2.0,
          .pace = dims == 2 ? Pace{1, 1.5, 0.25} : Pace{1.7, 2.6},
          .has_grid_shortcut = dims == 2};
}

NoiseType perlin_type() {
  return {
      "perlin", "Smooth hills and hollows of even size.", {}, [](const params::Value&, int dims) {
        return perlin_noise(dims);
      }};
}

}  // namespace knoll::terrain
#endif

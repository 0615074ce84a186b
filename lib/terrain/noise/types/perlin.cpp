// Gradient noise, after Ken Perlin, "Improving Noise" (2002), with hashed gradients.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "terrain/noise/types/perlin.cpp"
#include <hwy/foreach_target.h>

#include "terrain/noise/kernels/one_cell-inl.hpp"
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

/// Gradients fill a cube. sample_in_space() scales and bounds the samples, so that they have the
/// same spread as in 2D.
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
    return blend_quintic<3>(ramp, spot.fraction);
  }
};

/// What a row of a sphere's grid takes from the third axis, for each row of a patch.
struct RowTerms {
  using Column = std::array<float, padded(patch_rows)>;

  HWY_ALIGN std::array<Column, 8> ramp;  ///< from each corner
  HWY_ALIGN Column weight;
  HWY_ALIGN Column weight_slope;
};

/// The shortcut for a patch of a sphere's grid that lies in one cell. False if it does not.
template <bool WithGradient>
HWY_NOINLINE bool sample_in_one_cell(const Octave& octave, const Points& points, const Field out) {
  const std::size_t count = points.count();
  PatchInCell patch(points, octave);
  if (!patch.is_likely()) return false;
  const Perlin<3>::Corners corners = Perlin<3>{}.prepare(patch.cell());
  RowTerms rows;
  for (std::size_t row = 0; row < patch.rows; row += lanes) {
    const F up = patch.z.fraction(row);
    KNOLL_UNROLL
    for (int corner = 0; corner < 8; ++corner) {
      store(corners.gradient[corner][2] * (side(corner, 2) == 0 ? up : up - 1),
            &rows.ramp[corner][row]);
    }
    store(quintic(up), &rows.weight[row]);
    store(quintic_slope(up), &rows.weight_slope[row]);
  }
  // Three short loops overlap their iterations better than one long one.
  HWY_ALIGN std::array<std::array<float, lane_group * patch_rows>, 2> fractions;
  for (std::size_t i = 0; i < count; i += lanes) {
    store(patch.x.fraction(i), &fractions[0][i]);
    store(patch.y.fraction(i), &fractions[1][i]);
  }
  if (!patch.has_held()) return false;
  for (std::size_t i = 0; i < count; i += lanes) {
    const std::size_t row = i / lane_group;
    const Vector<2> at{{load(&fractions[0][i]), load(&fractions[1][i])}};
    const auto ramp = [&](int corner) KNOLL_LAMBDA {
      const Vector<3>& gradient = corners.gradient[corner];
      const F level = dot<2>({{gradient[0], gradient[1]}}, Spot<2>{at, at}.from_corner(corner));
      return Sample<3>{level + rows.ramp[corner][row], gradient};
    };
    const Sample<3> blend = blend_corners<3>(
        ramp, {{quintic(at[0]), quintic(at[1]), splat(rows.weight[row])}},
        {{quintic_slope(at[0]), quintic_slope(at[1]), splat(rows.weight_slope[row])}});
    store_sample<WithGradient>(blend, out, i);
  }
  return true;
}

/// Leaves the samples for bounded_at() to finish.
template <bool WithGradient>
void sample_unbounded(const Octave& octave, const Points& points, const Field& out) {
  if (points.row_levels == nullptr || !sample_in_one_cell<WithGradient>(octave, points, out)) {
    store_samples<3, WithGradient>(Perlin<3>{}, octave, points, out);
  }
}

template <bool WithGradient>
HWY_INLINE Sample<3> bounded_at(const Field& unbounded, std::size_t i) {
  return softly_bounded(load_sample<WithGradient, 3>(unbounded, i), Perlin<3>::scale);
}

template <bool WithGradient>
void sample_in_space(const Octave& octave, const Points& points, const Field out) {
  sample_unbounded<WithGradient>(octave, points, out);
  for (std::size_t i = 0; i < out.count; i += lanes) {
    store_sample<WithGradient>(bounded_at<WithGradient>(out, i), out, i);
  }
}

template <bool WithGradient>
void add_in_space(const Octave& octave, const Points& points, float amount, const Field sum) {
  Scratch scratch;
  const Field unbounded = scratch.field_like(sum);
  sample_unbounded<WithGradient>(octave, points, unbounded);
  const F per_metre = splat(amount * static_cast<float>(octave.frequency));
  for (std::size_t i = 0; i < sum.count; i += lanes) {
    const Sample<3> more = bounded_at<WithGradient>(unbounded, i);
    const Sample<3> before = load_sample<WithGradient, 3>(sum, i);
    store_sample<WithGradient>(
        Sample<3>{before.value + more.value * amount, before.gradient + more.gradient * per_metre},
        sum, i);
  }
}

void sample_perlin(const Octave& octave, const Points& points, const Field& out) {
  if (points.dims() == 2) return sample_plane_by_rows<Perlin<2>>(octave, points, out);
  (out.axes == 0 ? sample_in_space<false> : sample_in_space<true>)(octave, points, out);
}

void add_perlin(const Octave& octave, const Points& points, float amount, const Field& sum) {
  (sum.axes == 0 ? add_in_space<false> : add_in_space<true>)(octave, points, amount, sum);
}

}  // namespace
}  // namespace knoll::terrain::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace knoll::terrain {

HWY_EXPORT(sample_perlin);
HWY_EXPORT(add_perlin);

Noise perlin_noise(int dims) {
  if (dims == 2) {
    return {.sample = KNOLL_DISPATCHED(sample_perlin),
            .pace = Pace{1, 1.5, 0.25},
            .has_grid_shortcut = true};
  }
  return {.sample = KNOLL_DISPATCHED(sample_perlin),
          .add = KNOLL_DISPATCHED(add_perlin),
          .cost = 2,
          .pace = Pace{1.7, 2.6}};
}

NoiseType perlin_type() {
  return {
      "perlin", "Smooth hills and hollows of even size.", {}, [](const params::Value&, int dims) {
        return perlin_noise(dims);
      }};
}

}  // namespace knoll::terrain
#endif

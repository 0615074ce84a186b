#include "terrain/noise/kernels/stripes.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "terrain/noise/kernels/stripes.cpp"
#include <hwy/foreach_target.h>

#include "terrain/noise/kernels/lattice-inl.hpp"
#include "terrain/noise/kernels/one_cell-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace knoll::terrain::HWY_NAMESPACE {
namespace {

template <int D>
struct Stripes {
  /// Each corner's wave passes through a pivot jittered around it. Only the part of the jitter that
  /// lies across the stripes has any effect, so it is kept as a phase.
  struct Phases {
    U at[Cell<D>::corners];  // NOLINT(modernize-avoid-c-arrays)
  };

  HWY_INLINE Phases prepare(const Cell<D>& cell) const {
    Phases phases{};
    KNOLL_UNROLL
    for (int corner = 0; corner < cell.corners; ++corner)
      phases.at[corner] = cell.corner_hash(corner);
    return phases;
  }

  /// Turns, -64 to 64, as an angle that wraps at 2^32.
  static HWY_INLINE U angle_of(F turns) {
    return hn::ShiftLeft<8>(BitCast(words, ConvertTo(signed_words, turns * 0x1p24F)));
  }

  /// The angle at the cell's first corner, what each step along an axis takes from it, and how much
  /// the far side of each axis weighs.
  struct Aim {
    U start;
    U step[D];  // NOLINT(modernize-avoid-c-arrays)
    Vector<D> weight;
  };

  static HWY_INLINE Aim aim(const Vector<D>& fraction, const Vector<D>& across, F shift) {
    Aim aimed{angle_of(dot(across, fraction) + (shift - Floor(shift))),
              {},
              Vector<D>::of([&](int axis) KNOLL_LAMBDA { return cubic(fraction[axis]); })};
    KNOLL_UNROLL
    for (int axis = 0; axis < D; ++axis) aimed.step[axis] = angle_of(across[axis]);
    return aimed;
  }

  static HWY_INLINE Vector<2> blend(const Phases& phases, const Aim& aimed) {
    const auto wave = [&](int corner) KNOLL_LAMBDA {
      U angle = aimed.start;
      KNOLL_UNROLL
      for (int axis = D - 1; axis >= 0; --axis) {
        if (side(corner, axis) == 1) angle -= aimed.step[axis];
      }
      angle += phases.at[corner];
      return Vector<2>{
          {Abs(signed_number(angle)), Abs(signed_number(angle - splat_word(quarter_turn)))}};
    };
    const auto between = [&](const Vector<2>& near, const Vector<2>& far, int axis) KNOLL_LAMBDA {
      return near * (1 - aimed.weight[axis]) + far * aimed.weight[axis];
    };
    const auto face = [&](int first) KNOLL_LAMBDA {
      return between(between(wave(first), wave(first + 1), 0),
                     between(wave(first + 2), wave(first + 3), 0), 1);
    };
    Vector<2> sum = face(0);
    if constexpr (D == 3) sum = between(sum, face(4), 2);
    return {{1 - sum[0] * 0x1p-30F, 1 - sum[1] * 0x1p-30F}};
  }
};

template <int D>
HWY_NOINLINE void store_stripes(const Octave& lattice, const Points& points,
                                const Directions across, const float* shift_m, float* cosine,
                                float* sine) {
  const auto frequency = static_cast<float>(lattice.frequency);
  const auto visit = [&](std::size_t i, const auto& phases, const Spot<D>& spot) KNOLL_LAMBDA {
    const auto way = Vector<D>::of([&](int axis) KNOLL_LAMBDA { return load(across[axis] + i); });
    const Vector<2> wave = Stripes<D>::blend(
        phases, Stripes<D>::aim(spot.fraction, way, load(shift_m + i) * frequency));
    store(wave[0], cosine + i);
    store(wave[1], sine + i);
  };
  each_vector<D>(Stripes<D>{}, lattice, points, visit);
}

/// The shortcut for a patch of a sphere's grid that lies in one cell. False if it does not.
HWY_NOINLINE bool store_in_one_cell(const Octave& lattice, const Points& points,
                                    const Directions across, const float* shift_m, float* cosine,
                                    float* sine) {
  PatchInCell patch(points, lattice);
  if (!patch.is_likely()) return false;
  const std::size_t count = points.count();
  const auto frequency = static_cast<float>(lattice.frequency);
  HWY_ALIGN std::array<float, padded(patch_rows)> rows;
  for (std::size_t row = 0; row < patch.rows; row += lanes)
    store(patch.z.fraction(row), &rows[row]);
  // Two short loops overlap their iterations better than one long one.
  Scratch scratch;
  auto* aims = scratch.array<Stripes<3>::Aim>(count / lanes);
  for (std::size_t i = 0; i < count; i += lanes) {
    aims[i / lanes] =
        Stripes<3>::aim({{patch.x.fraction(i), patch.y.fraction(i), splat(rows[i / lane_group])}},
                        {{load(across[0] + i), load(across[1] + i), load(across[2] + i)}},
                        load(shift_m + i) * frequency);
  }
  const Stripes<3>::Phases phases = Stripes<3>{}.prepare(patch.cell());
  for (std::size_t i = 0; i < count; i += lanes) {
    const Vector<2> wave = Stripes<3>::blend(phases, aims[i / lanes]);
    store(wave[0], cosine + i);
    store(wave[1], sine + i);
  }
  return patch.has_held();
}

void find_stripes(const Octave& lattice, const Points& points, const Directions& across,
                  const float* shift_m, float* cosine, float* sine) {
  if (points.row_levels != nullptr &&
      store_in_one_cell(lattice, points, across, shift_m, cosine, sine)) {
    return;
  }
  (points.dims() == 2 ? store_stripes<2> : store_stripes<3>)(lattice, points, across, shift_m,
                                                             cosine, sine);
}

}  // namespace
}  // namespace knoll::terrain::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace knoll::terrain {

HWY_EXPORT(find_stripes);

void sample_stripes(const Octave& lattice, const Points& points, const Directions& across,
                    const float* shift_m, float* cosine, float* sine) {
  HWY_DYNAMIC_DISPATCH(find_stripes)(lattice, points, across, shift_m, cosine, sine);
}

}  // namespace knoll::terrain
#endif

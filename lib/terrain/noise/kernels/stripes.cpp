#include "terrain/noise/kernels/stripes.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "terrain/noise/kernels/stripes.cpp"
#include <hwy/foreach_target.h>

#include "terrain/noise/kernels/lattice-inl.hpp"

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

  static HWY_INLINE Vector<2> blend(const Phases& phases, const Vector<D>& fraction,
                                    const Vector<D>& across, F shift) {
    const U start = angle_of(dot(across, fraction) + (shift - Floor(shift)));
    const auto wave = [&](int corner) KNOLL_LAMBDA {
      U angle = start;
      KNOLL_UNROLL
      for (int axis = D - 1; axis >= 0; --axis) {
        if (side(corner, axis) == 1) angle -= angle_of(across[axis]);
      }
      angle += phases.at[corner];
      return Vector<2>{
          {Abs(signed_number(angle)), Abs(signed_number(angle - splat_word(quarter_turn)))}};
    };
    const auto between = [&](const Vector<2>& near, const Vector<2>& far, int axis) KNOLL_LAMBDA {
      return near * (1 - cubic(fraction[axis])) + far * cubic(fraction[axis]);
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
    const Vector<2> wave =
        Stripes<D>::blend(phases, spot.fraction, way, load(shift_m + i) * frequency);
    store(wave[0], cosine + i);
    store(wave[1], sine + i);
  };
  each_vector<D>(Stripes<D>{}, lattice, points, visit);
}

void find_stripes(const Octave& lattice, const Points& points, const Directions& across,
                  const float* shift_m, float* cosine, float* sine) {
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

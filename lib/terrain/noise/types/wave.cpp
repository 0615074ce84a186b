// Wave noise: each lattice corner owns a plane wave of hashed direction and phase.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "terrain/noise/types/wave.cpp"
#include <hwy/foreach_target.h>

#include "terrain/noise/kernels/waves-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace knoll::terrain::HWY_NAMESPACE {
namespace {

template <int D>
struct Wave {
  static constexpr bool needs_absolute = true;

  float per_cell;
  float spread;

  HWY_INLINE Cell<D> prepare(const Cell<D>& cell) const { return cell; }

  HWY_INLINE Sample<D> at(const Cell<D>& cell, const Spot<D>& spot) const {
    std::array<Sample<D>, Cell<D>::corners> corners{};
    _Pragma("GCC unroll 1") for (int corner = 0; corner < cell.corners; ++corner) {
      const PlaneWave<D> wave = Waves{per_cell, spread}.from(rehash(cell.corner_hash(corner)),
                                                             spot.from_corner(corner), spot);
      corners[corner] = {sine(wave.turns), wave.rate * (cosine(wave.turns) * two_pi)};
    }
    return blend_corners<D>(
        [&](int corner) KNOLL_LAMBDA { return corners[corner]; },
        Vector<D>::of([&](int axis) KNOLL_LAMBDA { return cubic(spot.fraction[axis]); }),
        Vector<D>::of([&](int axis) KNOLL_LAMBDA { return cubic_slope(spot.fraction[axis]); }));
  }
};

void sample_wave(float per_cell, float spread, const Octave& octave, const Points& points,
                 const Field& out) {
  sample_kernel<Wave>(octave, points, out, per_cell, spread);
}

}  // namespace
}  // namespace knoll::terrain::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace knoll::terrain {

HWY_EXPORT(sample_wave);

NoiseType wave_type() {
  return {
      "wave",
      "Patches of ripples that cross and interfere.",
      {spread_key(),
       params::number("waves", 0.5, 16, "Waves across each patch.").otherwise("2").usually(1, 6)},
      [](const params::Value& settings, int dims) {
        const float waves = settings["waves"].real();
        return Noise{.sample =
                         [waves, spread = settings["spread"].real()](auto&... request) {
                           HWY_DYNAMIC_DISPATCH(sample_wave)(waves, spread, request...);
                         },
                     .cost = dims == 2 ? 4.0 : 14.0,
                     .waves_per_cell = waves};
      },
      NoiseType::Reach::surfaces};
}

}  // namespace knoll::terrain
#endif

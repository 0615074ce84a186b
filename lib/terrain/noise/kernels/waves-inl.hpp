// Plane waves with hashed directions, for the Gabor, phasor and wave noises.

#if defined(KNOLL_WAVES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef KNOLL_WAVES_INL
#undef KNOLL_WAVES_INL
#else
#define KNOLL_WAVES_INL
#endif

#include "terrain/noise/kernels/sites-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace knoll::terrain::HWY_NAMESPACE {

template <int D>
struct PlaneWave {
  F turns;         ///< the phase at the point
  Vector<D> rate;  ///< turns per cell along each axis
};

struct Waves {
  float per_cell;
  float spread;  ///< 0 sends all along x (east on a sphere); 1 in every direction

  /// The wave of a source that lies `away` behind the point. On a sphere it runs level with the
  /// ground at its source, so its length is true everywhere and nothing pinches at the poles.
  template <int D>
  HWY_INLINE PlaneWave<D> from(U hash, const Vector<D>& away, const Spot<D>& spot) const {
    const F heading = signed_unit(hash) * (spread / 4);
    const F east_rate = cosine(heading) * per_cell;
    const F south_rate = sine(heading) * per_cell;
    Vector<D> rate{};
    if constexpr (D == 2) {
      rate = {{east_rate, south_rate}};
    } else {
      const Vector<3> source = spot.absolute - away;
      const Vector<3> east = unit<3>({{Neg(source[1]), source[0], splat(0)}});
      rate = east * east_rate + cross(east, unit(source)) * south_rate;
    }
    return {dot(rate, away) + signed_unit(part_of(hash, 2)) * 0.5F, rate};
  }
};

}  // namespace knoll::terrain::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

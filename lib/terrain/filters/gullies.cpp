#include "terrain/filters/gullies.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "terrain/filters/gullies.cpp"
#include <hwy/foreach_target.h>

#include "terrain/kernels/lattice-inl.hpp"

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
    Phases phases;
    KNOLL_UNROLL
    for (int corner = 0; corner < cell.corners; ++corner)
      phases.at[corner] = cell.corner_hash(corner);
    return phases;
  }

  /// Turns, -64 to 64, as an angle that wraps.
  static HWY_INLINE U angle_of(F turns) {
    return hn::ShiftLeft<8>(BitCast(words, ConvertTo(signed_words, turns * 0x1p24F)));
  }

  /// The blend of the corners' waves, as a cosine and a sine. `rate` is in turns a cell.
  static HWY_INLINE Vector<2> blend(const Phases& phases, const Vector<D>& fraction,
                                    const Vector<D>& rate) {
    const U start = angle_of(dot(rate, fraction));
    const auto wave = [&](int corner) KNOLL_LAMBDA {
      U angle = start;
      KNOLL_UNROLL
      for (int axis = D - 1; axis >= 0; --axis) {
        if (side(corner, axis) == 1) angle -= angle_of(rate[axis]);
      }
      angle += phases.at[corner];
      return Vector<2>{{rough_cosine(angle), rough_sine(angle)}};
    };
    const auto between = [&](const Vector<2>& near, const Vector<2>& far, int axis)
                             KNOLL_LAMBDA { return near + (far - near) * cubic(fraction[axis]); };
    const auto face = [&](int first) KNOLL_LAMBDA {
      return between(between(wave(first), wave(first + 1), 0),
                     between(wave(first + 2), wave(first + 3), 0), 1);
    };
    if constexpr (D == 3) return between(face(0), face(4), 2) * splat(rough_scale);
    return face(0) * splat(rough_scale);
  }
};

template <int D>
HWY_INLINE Vector<D> load_vector(const Directions& from, std::size_t i) {
  return Vector<D>::of([&](int axis) KNOLL_LAMBDA { return load(from[axis] + i); });
}

template <int D>
HWY_NOINLINE void carve(const GullyOctave octave, const Points& points, const float* fade,
                        const GullyState state, const Field out) {
  const Directions up = D == 3 ? points.up() : Directions{};
  const float* k = octave.k;
  const auto stripes_per_cell =
      static_cast<float>(1 / (octave.wavelength_m * octave.lattice.frequency));
  const float flank_slope = 4 * octave.depth_m / octave.wavelength_m;
  const auto visit = [&](std::size_t i, const auto& phases, const Spot<D>& spot) KNOLL_LAMBDA {
    const Vector<D> uphill = load_vector<D>(state.uphill, i);
    Vector<D> across;
    if constexpr (D == 2) {
      across = {{Neg(uphill[1]), uphill[0]}};
    } else {
      across = cross(load_vector<3>(up, i), uphill);
    }
    across = across * (1 / Sqrt(dot(across, across) + k[0] * k[0]));
    Vector<2> wave = Stripes<D>::blend(phases, spot.fraction, across * splat(stripes_per_cell));
    wave = wave * (1 / Sqrt(at_least(dot(wave, wave), k[1] * k[1])));
    const F on_flank = Abs(wave[1]);
    const F room = load(state.room + i);
    const F value = lerp(load(state.last + i), wave[0] * (1 - on_flank * k[2]), room);
    const F shown = load(fade + i);
    store(load(out.value + i) + value * shown * octave.depth_m, out.value + i);
    store(value * k[3], state.last + i);
    const F clear = at_most(on_flank * k[4], 1);
    store(lerp(room, room * (2 - room), splat(k[5])) * (clear * (2 - clear)), state.room + i);
    const Vector<D> flank = across * (within(wave[1] * k[6], 1) * room * -flank_slope);
    KNOLL_UNROLL
    for (int axis = 0; axis < D; ++axis) {
      store(uphill[axis] + flank[axis] * k[7], state.uphill[axis] + i);
      if (out.axes > 0)
        store(load(out.gradient[axis] + i) + flank[axis] * shown, out.gradient[axis] + i);
    }
  };
  each_vector<D>(Stripes<D>{}, octave.lattice, points, visit);
}

void carve_octave(const GullyOctave& octave, const Points& points, const float* fade,
                  const GullyState& state, const Field& out) {
  (points.dims() == 2 ? carve<2> : carve<3>)(octave, points, fade, state, out);
}

}  // namespace
}  // namespace knoll::terrain::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace knoll::terrain {

HWY_EXPORT(carve_octave);

void carve_gullies(const GullyOctave& octave, const Points& points, const float* fade,
                   const GullyState& state, const Field& out) {
  HWY_DYNAMIC_DISPATCH(carve_octave)(octave, points, fade, state, out);
}

}  // namespace knoll::terrain
#endif

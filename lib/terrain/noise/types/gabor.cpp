// Gabor noise, after Lagae, Lefebvre, Drettakis and Dutre, "Procedural Noise using Sparse Gabor
// Convolution" (2009), and phasor noise, which is the phase of the same sum, after Tricard and
// others, "Procedural Phasor Noise" (2019).
#include <cmath>

#include "math/elementary.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "terrain/noise/types/gabor.cpp"
#include <hwy/foreach_target.h>

#include "terrain/noise/kernels/waves-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace knoll::terrain::HWY_NAMESPACE {
namespace {

/// The complex sum of the Gaussian-windowed waves around a point.
template <int D>
struct GaborSum {
  static constexpr int impulses_per_cell = D == 2 ? 4 : 3;

  Sample<D> real{splat(0), Vector<D>::zero()};
  Sample<D> imaginary{splat(0), Vector<D>::zero()};

  /// The window is exp(-4 r^2) to r = 1 cell, as (1 - r^2 / 4)^16, lowered to end at zero.
  HWY_INLINE void add(const PlaneWave<D>& wave, const Vector<D>& away) {
    constexpr float at_rim = 0.0100226F;
    const F base = at_least(1 - dot(away, away) * 0.25F, 0.7F);
    const F second = base * base;
    const F fourth = second * second;
    const F eighth = fourth * fourth;
    const F window = at_least(eighth * eighth - at_rim, 0);
    const F fall = IfThenElseZero(window > splat(0), eighth * fourth * second * base * -8);
    const F cos = cosine(wave.turns);
    const F sin = sine(wave.turns);
    const F swing = window * two_pi;
    real = {real.value + window * cos,
            real.gradient + away * (fall * cos) - wave.rate * (swing * sin)};
    imaginary = {imaginary.value + window * sin,
                 imaginary.gradient + away * (fall * sin) + wave.rate * (swing * cos)};
  }

  HWY_INLINE GaborSum(const Waves& waves, const Cell<D>& cell, const Spot<D>& spot) {
    visit_neighbours<false>(cell, spot, [&](U hash, const Vector<D>& from_centre) KNOLL_LAMBDA {
      _Pragma("GCC unroll 1") for (int impulse = 0; impulse < impulses_per_cell; ++impulse) {
        const U place = rehash(hash);
        hash = rehash(place + splat_word(1));
        const Vector<D> away = from_site(place, from_centre);
        if (AllTrue(floats, dot(away, away) > splat(1.001F))) continue;
        add(waves.from(hash, away, spot), away);
      }
    });
  }
};

template <int D>
struct Gabor {
  static constexpr bool needs_absolute = true;

  Waves waves;

  HWY_INLINE Cell<D> prepare(const Cell<D>& cell) const { return cell; }

  HWY_INLINE Sample<D> at(const Cell<D>& cell, const Spot<D>& spot) const {
    // Gives a standard deviation of 0.33, so that the bound bends little.
    constexpr float scale = D == 2 ? 0.39F : 0.57F;
    return softly_bounded(GaborSum<D>(waves, cell, spot).real, scale);
  }
};

constexpr float dune_mean = -1.0F / 6;

enum class Profile { sine, saw, square, dune };

template <int D>
struct Phasor {
  static constexpr bool needs_absolute = true;

  Waves waves;
  Profile profile;

  HWY_INLINE Cell<D> prepare(const Cell<D>& cell) const { return cell; }

  /// The profile's value, and its slope per turn, at a phase of -0.5 to 0.5 turns.
  HWY_INLINE Vector<2> shape(F turns) const {
    if (profile == Profile::sine) return {{sine(turns), cosine(turns) * two_pi}};
    if (profile == Profile::saw) return {{turns * 2, splat(2)}};
    const auto rises = turns < splat(profile == Profile::square ? 0 : 0.25F);
    if (profile == Profile::square) return {{IfThenElse(rises, splat(-1), splat(1)), splat(0)}};
    // Up a long back, then down a short face, each curving up to the crest.
    const F rate = IfThenElse(rises, splat(4.0F / 3), splat(-4));
    const F t = (turns - 0.25F) * rate + 1;
    return {{t * t * (2 - t) * 2 - 1, t * (8 - t * 6) * rate}};
  }

  HWY_INLINE Sample<D> at(const Cell<D>& cell, const Spot<D>& spot) const {
    const GaborSum<D> sum(waves, cell, spot);
    const F x = sum.real.value;
    const F y = sum.imaginary.value;
    const Vector<2> shaped = shape(turns_of(y, x));
    const F slope = shaped[1] / ((x * x + y * y + 1e-8F) * two_pi);
    const Sample<D> stripes{within(shaped[0], 1),
                            (sum.imaginary.gradient * x - sum.real.gradient * y) * slope};
    if (profile != Profile::dune) return stripes;
    // Where stripes fork, the phase spins around a point. A dune sinks away there instead.
    const F presence = at_most(Sqrt(x * x + y * y) * 2, 1);
    return {lerp(splat(dune_mean), stripes.value, presence), stripes.gradient * presence};
  }
};

/// `profile` is negative for Gabor noise.
void sample_gabor(float per_cell, float spread, int profile, const Octave& octave,
                  const Points& points, const Field& out) {
  const Waves waves{per_cell, spread};
  if (profile < 0) return sample_kernel<Gabor>(octave, points, out, waves);
  sample_kernel<Phasor>(octave, points, out, waves, static_cast<Profile>(profile));
}

}  // namespace
}  // namespace knoll::terrain::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace knoll::terrain {

HWY_EXPORT(sample_gabor);

namespace {

const std::vector<std::string>& profile_names() {
  static const std::vector<std::string> names = {"sine", "saw", "square", "dune"};
  return names;
}

std::vector<params::Param> gabor_keys() {
  return {spread_key(),
          params::number("bandwidth", 0.05, 2,
                         "The Gaussian's width over the frequency. Less gives longer, purer trains "
                         "of waves.")
              .otherwise("0.5")
              .usually(0.1, 1)};
}

Noise gabor_noise(const params::Value& settings, int dims, int profile) {
  // The window exp(-pi a^2 r^2) is exp(-4.2) at one cell, with a = bandwidth * frequency.
  const auto waves = static_cast<float>(std::sqrt(4.2 / math::pi) / settings["bandwidth"].number());
  return {.sample =
              [=, spread = settings["spread"].real()](auto&... request) {
                HWY_DYNAMIC_DISPATCH(sample_gabor)(waves, spread, profile, request...);
              },
          .cost = dims == 2 ? 35.0 : 100.0,
          .pace = dims == 2 ? Pace{35, 38} : Pace{70, 75},
          .waves_per_cell = waves,
          .is_smooth = false};
}

Noise phasor_noise(const params::Value& settings, int dims) {
  const std::string& name = settings["profile"].text;
  const auto profile = std::ranges::find(profile_names(), name) - profile_names().begin();
  Noise noise = gabor_noise(settings, dims, static_cast<int>(profile));
  noise.mean = name == "dune" ? HWY_STATIC_DISPATCH(dune_mean) : 0;
  return noise;
}

}  // namespace

NoiseType gabor_type() {
  return {"gabor", "Ripples of one wavelength whose strength comes and goes.", gabor_keys(),
          [](const params::Value& settings, int dims) { return gabor_noise(settings, dims, -1); },
          NoiseType::Reach::surfaces};
}

NoiseType phasor_type() {
  const params::Param profile =
      params::choice("profile", profile_names(),
                     "The shape of one wave. `dune` has a long back, a crest and a steep face "
                     "toward +x.")
          .otherwise("sine");
  return {"phasor", "Stripes of even contrast that fork and join.",
          params::joined(gabor_keys(), {profile}), phasor_noise, NoiseType::Reach::surfaces};
}

}  // namespace knoll::terrain
#endif

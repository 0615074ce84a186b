// Beds of hard rock crop out of steep ground. Each makes a cliff with a rounded lip, and a bench
// that steepens into the scree under the next cliff. Thin beds are laid over thick ones.
#include <vector>

#include "math/hash.hpp"
#include "terrain/eval/arithmetic.hpp"
#include "terrain/eval/source.hpp"
#include "terrain/layers/lie.hpp"
#include "terrain/noise/noise.hpp"

namespace knoll::terrain {
namespace {

using namespace params;

constexpr int most_generations = 8;

// These were tuned by eye, on hillshades from 30 m down to half a metre.
constexpr double thinning = 3.3;     // from one generation of beds to the next
constexpr double fold_width = 2.4;   // of a generation's noise, in its thicknesses
constexpr float cliff_share = 0.2F;  // of a bed's thickness, before the cliff is steepened
constexpr float boldest = 0.6F;      // any more and a bench would tilt backward
constexpr float shown_share =
    0.45F;  // a bed fades like a feature this wide, or it would be a scratch
constexpr float mean_lift = 0.25F;  // of the profile over a bed

/// A number from 0 to 1 for each bed.
float hardness_of(float bed, std::uint32_t key) {
  const auto index =
      static_cast<std::uint32_t>(static_cast<std::int32_t>(between(bed, -2e9F, 2e9F)));
  std::uint32_t hash = (index + key) * 0x9e3779b1;
  hash = (hash ^ hash >> 15) * 0x85ebca77;
  return static_cast<float>(static_cast<std::int32_t>(hash >> 8)) * 0x1p-24F;
}

class Strata {
 public:
  Strata(const Value& settings, const Context& context)
      : perlin_(perlin_noise(context.dims)),
        sea_level_(static_cast<float>(context.sea_level)),
        strength_(settings["strength"].real() * boldest),
        folding_(settings["folding"].real()),
        roughness_(settings["roughness"].real()),
        per_slope_(1 / settings["slope"].real()),
        step_m_(context.below_is_smooth ? 0 : settings["thickness"].real() / 4),
        traits_(lie_traits(context, step_m_)) {
    const std::uint64_t seed = context.seed_for(settings, "strata", "layer");
    // The first only folds the next, and the last only roughens the one before.
    double thickness_m = settings["thickness"].number() * thinning;
    for (std::int64_t k = 0; k < settings["octaves"].integer() + 2; ++k, thickness_m /= thinning) {
      const double size_m = std::max(fold_width * thickness_m, 1 / finest_frequency);
      beds_.push_back({Octave::seeded(1 / size_m, math::mix(seed, k)),
                       static_cast<float>(size_m / fold_width)});
      const double cost = perlin_.cost + 0.8;
      traits_.include({.cost = cost, .whole_at_m = shown_share * thickness_m / 2});
      traits_.effort.replace(cost, Pace{cost}, thickness_m * thinning);
    }
  }

  const Traits& traits() const { return traits_; }

  void operator()(const Ground& ground, const Field& out) const {
    const Block& block = ground.block();
    copy(ground.at(), out);
    Scratch scratch;
    if (block.detail.fade(scratch, shown_share * beds_[1].thickness_m, out.count).is_zero()) return;
    const Lie lie = lie_of(scratch, ground, sea_level_, step_m_);
    const Field exposure = scratch.field(out.count, 0);
    each_point(out.count, [=, per_slope = per_slope_](std::size_t i) {
      const float bare = smoothstep(saturate(1.6F * lie.steepness[i] * per_slope - 0.6F));
      exposure.value[i] = lie.freeboard_m[i] > 0 ? bare : 0;
    });
    if (is_zero(exposure)) return;
    std::array<Field, most_generations + 2> noises;
    for (std::size_t k = 0; k < beds_.size(); ++k) noises[k] = noise(scratch, block, k, out);
    // Every finer noise notches a cliff, so that its edge is ragged however closely one looks.
    std::array<Field, most_generations + 2> notches;
    for (std::size_t k = beds_.size(); k-- > 2;) {
      notches[k] = scratch.field_like(out);
      copy(noises[k], notches[k]);
      if (k + 1 < beds_.size()) add_scaled(notches[k], notches[k + 1], 0.35F);
    }
    float* steepening = scratch.array(out.count);
    for (std::size_t k = 1; k + 1 < beds_.size(); ++k) {
      const Weights fade =
          block.detail.fade(scratch, shown_share * beds_[k].thickness_m, out.count);
      if (fade.is_zero()) break;
      lay(k, {noises[k - 1], noises[k], notches[k + 1]}, fade, exposure.value, lie.freeboard_m,
          steepening, out);
      steepen_hillside(ground, steepening);
    }
  }

 private:
  struct Bed {
    Octave octave;
    float thickness_m;
  };

  /// Those of the generation before, of this one, and of all the finer ones.
  using Noises = std::array<Field, 3>;

  Field noise(Scratch& scratch, const Block& block, std::size_t k, const Field& like) const {
    const Field field = scratch.field_like(like);
    const Weights fade = block.detail.fade(scratch, fold_width * beds_[k].thickness_m, like.count);
    if (fade.is_zero()) {
      fill(field, 0);
      return field;
    }
    perlin_.sample(beds_[k].octave, block.points, field);
    for (int axis = -1; axis < field.axes; ++axis) {
      fade.apply([&](auto weight) {
        each_point(field.count,
                   [=, to = axis < 0 ? field.value : field.gradient[axis],
                    scale = axis < 0 ? 1 : static_cast<float>(beds_[k].octave.frequency)](
                       std::size_t i) { to[i] *= scale * weight(i); });
      });
    }
    return field;
  }

  /// Lays one generation. `exposure` is the share of rock that is bare, and is left as the next
  /// generation finds it: high above these cliffs, and low on the scree under them and on their
  /// faces, which are steep enough.
  void lay(std::size_t k, const Noises& noises, const Weights& fade, float* exposure,
           const float* freeboard_m, float* steepening, const Field& out) const {
    Scratch scratch;
    float* rate = scratch.array(out.count);  // of the change, with the height in the bed
    float* crag = scratch.array(out.count);  // of the change, with the finest noise
    const float thickness_m = beds_[k].thickness_m;
    // How many beds each noise moves the pattern by. Thin beds are always somewhat folded.
    const float folding = k == 1 ? folding_ : greater(folding_, 0.3F * roughness_);
    const std::array<float, 3> sway = {folding, 0.3F * folding + 0.1F * roughness_,
                                       0.2F * roughness_};
    fade.apply([&](auto weight) {
      each_point(out.count, [=, strength = strength_, key = beds_[k].octave.keys[0],
                             knobs = roughness_, wide = noises[0].value, own = noises[1].value,
                             fine = noises[2].value](std::size_t i) {
        const float place =
            out.value[i] / thickness_m + sway[0] * wide[i] + sway[1] * own[i] + sway[2] * fine[i];
        const float bed = std::floor(place);
        const float above = 1 - (place - bed);
        const float climbed = lesser((place - bed) * (1 / cliff_share), 1);
        // A hard bed shows along most of its length, and a soft one only here and there.
        const float hardness = hardness_of(bed, key);
        const float patch = hardness < 0.7F ? wide[i] + own[i] : own[i] - wide[i];
        const float shown = smoothstep(saturate(1.5F * hardness - 0.6F + 1.5F * folding * patch));
        const float bare = strength * weight(i) * exposure[i];
        const float kept = bare * share_within(0.5F * thickness_m * bare, freeboard_m[i]);
        const float rocky = shown * smoothstep(climbed) * above * above;
        crag[i] = kept * thickness_m * rocky * knobs * 0.35F;
        out.value[i] += kept * thickness_m * (rocky - 0.4F * mean_lift) + crag[i] * fine[i];
        rate[i] = kept * shown * above *
                  (smoothstep_slope(climbed) * above * (1 / cliff_share) - 2 * smoothstep(climbed));
        steepening[i] = 1 + rate[i];
        exposure[i] = lesser(exposure[i] * (1 + weight(i) * (2.5F * rocky - 0.85F)), 1) /
                      (1 + 0.5F * greater(rate[i], 0));
      });
    });
    for (int axis = 0; axis < out.axes; ++axis) {
      each_point(out.count,
                 [=, to = out.gradient[axis], wide = noises[0].gradient[axis],
                  own = noises[1].gradient[axis], fine = noises[2].gradient[axis]](std::size_t i) {
                   const float folds = sway[0] * wide[i] + sway[1] * own[i] + sway[2] * fine[i];
                   to[i] += rate[i] * (to[i] + thickness_m * folds) + crag[i] * fine[i];
                 });
    }
  }

  Noise perlin_;
  float sea_level_;
  float strength_;
  float folding_;
  float roughness_;
  float per_slope_;
  float step_m_;
  Traits traits_;
  std::vector<Bed> beds_;
};

}  // namespace

SourceType strata_type() {
  return {
      "strata",
      "Beds of rock that crop out of steep ground as cliffs, with scree under them. It keeps "
      "clear of water.",
      {length_key("thickness", "Of the thickest beds.").otherwise("60"),
       integer("octaves", 1, most_generations,
               "Generations of beds, each about a third as thick as the last.")
           .otherwise("4"),
       number("strength", 0, 1, "How boldly the cliffs stand out.").otherwise("0.8"),
       number("folding", 0, 2,
              "0 gives level beds, as in a canyon. More bends them, and breaks them into crags.")
           .otherwise("0.6"),
       number("roughness", 0, 3, "How deeply the cliffs are notched.").otherwise("1"),
       number("slope", 1e-3, 10,
              "The rise per metre at which the rock is fully bare. Soil hides it below 0.4 of "
              "this.")
           .otherwise("0.6")
           .logarithmic()
           .usually(0.05, 2),
       seed("seed", "Picks another pattern. It is mixed with the world's seed.").otherwise("0")},
      [](const Value& settings, const Context& context) {
        const Strata strata(settings, context);
        return Node{strata, strata.traits()};
      },
      SourceType::Joins::by_replacing};
}

}  // namespace knoll::terrain

// Gullies and ridges that follow the slope, with every point computed on its own.
//
// The idea is Clay John's, refined by Felix Westin (Fewes) and Rune Skovbo Johansen: each cell of a
// lattice lays a wave whose stripes run downhill, neighbouring waves are blended, and the slope of
// each octave steers the next, so that gullies branch.
#include <cmath>

#include "math/hash.hpp"
#include "terrain/eval/arithmetic.hpp"
#include "terrain/eval/source.hpp"
#include "terrain/eval/stencil.hpp"
#include "terrain/layers/gullies.hpp"

namespace knoll::terrain {
namespace {

using namespace params;

/// A crease in the ground would turn the stripes at once and leave a cliff. Differences of heights
/// turn gradually.
void slope_from_heights(const Ground& ground, double reading_m, const Directions& uphill) {
  Scratch scratch;
  const auto step_m = static_cast<float>(reading_m / 4);
  const Stencil around = sample_around(scratch, ground, reading_m, step_m);
  for (int axis = 0; axis < ground.block().dims(); ++axis) {
    each_point(ground.block().count(), [=, to = uphill[axis], east = around.compass.east[axis],
                                        south = around.compass.south[axis]](std::size_t i) {
      const float rise = (around.east[i] - around.west[i]) * east[i] +
                         (around.south[i] - around.north[i]) * south[i];
      to[i] = limit_gradient(rise / (2 * step_m));
    });
  }
}

class Erosion {
 public:
  Erosion(const Value& settings, const Context& context)
      : perlin_(perlin_noise(context.dims)),
        reading_m_(settings["scale"].number()),
        uses_gradient_(context.below_is_smooth) {
    const std::uint64_t seed = context.seed_for(settings, "erosion", "layer");
    plan_gullies(settings, seed, context.dims);
    plan_wander(settings, math::mix(seed, "wander"));
    if (uses_gradient_) {
      traits_.reads = {{reading_m_, true}};
    } else {
      traits_.include({.is_smooth = false, .resamples = 4});
      traits_.effort.include(stencil_effort(reading_m_));
    }
  }

  const Traits& traits() const { return traits_; }

  void operator()(const Ground& ground, const Field& out) const {
    const Block& block = ground.block();
    Scratch scratch;
    const Field slope = scratch.field(out.count, 3);
    fill(slope, 0);
    fill(out, 0);
    if (uses_gradient_) {
      copy(ground.with_gradient(reading_m_),
           {out.count, block.dims(), slope.value, slope.gradient});
    } else {
      slope_from_heights(ground, reading_m_, slope.gradient);
    }
    const Gullies gullies(scratch, block.points, slope, wander(scratch, block));
    each_point(out.count, [=, rise = gullies.rise(), per_rise = octaves_.front().per_rise,
                           lowering_m = lowering_m_](std::size_t i) {
      out.value[i] = -lowering_m * ease_out(rise[i] * per_rise);
    });
    for (const GullyOctave& octave : octaves_) {
      Scratch per_octave;
      const auto half_wave_m = static_cast<float>(0.5 / octave.lattice.frequency);
      const Weights fade = block.detail.fade(per_octave, half_wave_m, out.count);
      if (fade.is_zero()) break;
      gullies.carve(octave, fade, out);
    }
  }

 private:
  struct Bend {
    Octave octave;
    float amplitude_m;
  };

  void plan_gullies(const Value& settings, std::uint64_t seed, int dims) {
    const double lacunarity = settings["lacunarity"].number();
    const double gain = settings["gain"].number();
    double frequency = 1 / settings["scale"].number();
    double depth_m = settings["strength"].number() / frequency / 4;
    const double deepest_m = settings["max_depth"].number() / 2;
    double reach = 1;  // small gullies run further onto summits and valley floors than large ones
    for (std::int64_t i = 0; i < settings["octaves"].integer() && frequency <= finest_frequency;
         ++i) {
      const double held_m =
          depth_m * deepest_m / std::sqrt(depth_m * depth_m + deepest_m * deepest_m);
      octaves_.push_back({Octave::seeded(frequency, math::mix(seed, i)), static_cast<float>(held_m),
                          static_cast<float>(reach / settings["slope"].number())});
      lowering_m_ += static_cast<float>(held_m * settings["carve"].number());
      const double cost = dims == 2 ? 1.8 : 2.5;
      traits_.include({.cost = cost, .whole_at_m = 0.25 / frequency});
      traits_.effort.replace(cost, Pace{cost, 1.2 * cost}, 0.5 / frequency);
      frequency *= lacunarity;
      depth_m *= gain;
      reach = std::min(reach * 1.6, 5.0);
    }
  }

  /// Perlin octaves from a quarter of the largest gullies' size down to four times the smallest.
  void plan_wander(const Value& settings, std::uint64_t seed) {
    const double wander = settings["wander"].number();
    const double finest = octaves_.back().lattice.frequency;
    constexpr double spacing = 4;
    for (double frequency = spacing * octaves_.front().lattice.frequency;
         wander > 0 && frequency <= finest / 4; frequency *= spacing) {
      bends_.push_back({Octave::seeded(frequency, math::mix(seed, bends_.size())),
                        static_cast<float>(wander / frequency)});
      traits_.cost += perlin_.cost;
      traits_.effort.replace(perlin_.cost, Pace{perlin_.cost, perlin_.cost}, 1 / frequency);
    }
  }

  const float* wander(Scratch& scratch, const Block& block) const {
    const Field sum = scratch.field(block.count(), 0);
    fill(sum, 0);
    for (const Bend& bend : bends_) {
      Scratch per_octave;
      const Weights fade =
          block.detail.fade(per_octave, static_cast<float>(1 / bend.octave.frequency), sum.count);
      if (fade.is_zero()) break;
      const Field noise = per_octave.field_like(sum);
      perlin_.sample(bend.octave, block.points, noise);
      fade.apply([&](auto weight) {
        each_point(sum.count, [=](std::size_t i) {
          sum.value[i] += bend.amplitude_m * weight(i) * noise.value[i];
        });
      });
    }
    return sum.value;
  }

  Noise perlin_;
  double reading_m_;  ///< the footprint at which the slope below is read
  bool uses_gradient_;
  float lowering_m_ = 0;
  std::vector<GullyOctave> octaves_;
  std::vector<Bend> bends_;
  Traits traits_{.cost = 1, .has_gullies = true, .suits_grids = false};
};

}  // namespace

SourceType erosion_type() {
  return {
      "erosion",
      "Cuts branching gullies and sharp ridges down the slopes of the ground below. Flats stay "
      "as they are.",
      {length_key("scale", "The distance between the largest gullies.").otherwise("800"),
       number("strength", 0, 4, "The rise per metre of the largest gullies' sides.")
           .otherwise("0.22")
           .usually(0, 1),
       length_key(
           "max_depth",
           "No generation is deeper from ridge to gully, so that the largest can be broad valleys.")
           .otherwise("10000"),
       integer("octaves", 1, 32, "Generations of ever smaller gullies.")
           .otherwise("6")
           .usually(1, 14),
       number("lacunarity", 1, 8, "How many times closer each generation lies.")
           .otherwise("2")
           .usually(1.5, 3),
       number("gain", 0, 1, "Each generation's depth over the last one's.")
           .otherwise("0.5")
           .usually(0.2, 0.7),
       number("slope", 1e-4, 10, "The rise per metre below which the gullies grow shallower.")
           .otherwise("0.25")
           .logarithmic()
           .usually(0.01, 1),
       number("carve", -1, 1,
              "1 only cuts down, which sharpens peaks; 0 raises ridges as much as it cuts gullies; "
              "-1 only raises.")
           .otherwise("0"),
       number("wander", 0, 1, "How much ridges and gullies wind from side to side.")
           .otherwise("0.14"),
       seed("seed", "Picks another pattern. It is mixed with the world's seed.").otherwise("0")},
      [](const Value& settings, const Context& context) {
        const Erosion erosion(settings, context);
        return Node{erosion, erosion.traits()};
      },
      SourceType::Joins::by_adding};
}

}  // namespace knoll::terrain

// Gullies and ridges that follow the slope, with every point computed on its own.
//
// The idea is Clay John's, refined by Felix Westin (Fewes) and Rune Skovbo Johansen: each cell of a
// lattice lays a wave whose stripes run downhill, neighbouring waves are blended, and the slope of
// each octave steers the next, so that gullies branch.
#include <cmath>

#include "math/hash.hpp"
#include "terrain/filters/gullies.hpp"
#include "terrain/kernels/fields.hpp"
#include "terrain/source.hpp"
#include "terrain/stencil.hpp"

namespace knoll::terrain {
namespace {

using namespace params;

struct Erosion {
  std::vector<GullyOctave> octaves;
  double reading_m;    ///< the footprint at which the slope below is read
  bool uses_gradient;  ///< rather than differences of heights
  float full_slope;    ///< gullies are at full depth from this rise per metre on
  float lowering_m;
  float assumed;

  /// The slope below, level with the ground. A crease in the ground would turn the stripes at once
  /// and leave a cliff, so unless it is smooth the slope comes from heights a step apart.
  void read_slope(const Ground& ground, const Directions& uphill) const {
    const Block& block = ground.block();
    if (uses_gradient) {
      const Directions gradient = ground.at(reading_m).gradient;
      for (int axis = 0; axis < block.dims(); ++axis)
        std::copy_n(gradient[axis], block.count(), uphill[axis]);
      if (block.dims() == 2) return;
      each_point(block.count(), [=, up = block.points.up()](std::size_t i) {
        const float outward =
            uphill[0][i] * up[0][i] + uphill[1][i] * up[1][i] + uphill[2][i] * up[2][i];
        for (int axis = 0; axis < 3; ++axis) uphill[axis][i] -= outward * up[axis][i];
      });
      return;
    }
    Scratch scratch;
    const auto step_m = static_cast<float>(reading_m / 2);
    const Stencil around = sample_around(scratch, ground, reading_m, step_m);
    for (int axis = 0; axis < block.dims(); ++axis) {
      each_point(block.count(), [=, to = uphill[axis], east = around.compass.east[axis],
                                 south = around.compass.south[axis]](std::size_t i) {
        to[i] = limit_gradient(((around.east[i] - around.west[i]) * east[i] +
                                (around.south[i] - around.north[i]) * south[i]) /
                               (2 * step_m));
      });
    }
  }

  void operator()(const Ground& ground, const Field& out) const {
    const Block& block = ground.block();
    Scratch scratch;
    const Field slope = scratch.field(out.count, 3);
    const GullyState state{slope.gradient, scratch.array(out.count), scratch.array(out.count)};
    fill(slope, 0);
    read_slope(ground, state.uphill);
    const Field presence = scratch.field_like(out);
    fill(presence, 0);
    each_point(out.count, [=, uphill = state.uphill, per_slope = 1 / full_slope,
                           a = assumed](std::size_t i) {
      const float rise = std::sqrt(uphill[0][i] * uphill[0][i] + uphill[1][i] * uphill[1][i] +
                                   uphill[2][i] * uphill[2][i]);
      const float t = lesser(rise * per_slope, 1);
      presence.value[i] = t * (2 - t);
      const float by = 1 / greater(rise, 1e-6F) * a;
      for (int axis = 0; axis < 3; ++axis) uphill[axis][i] *= by;
      state.room[i] = 1;
      state.last[i] = 0;
    });
    fill(out, -lowering_m);
    for (const GullyOctave& octave : octaves) {
      Scratch per_octave;
      const Weights fade = block.detail.fade(per_octave, octave.wavelength_m / 2, out.count);
      if (fade.is_zero()) break;
      if (fade.each == nullptr) fill(slope.without_gradient(), fade.all);
      carve_gullies(octave, block.points, fade.each != nullptr ? fade.each : slope.value, state,
                    out);
    }
    multiply(out, presence);
  }
};

Node compile_erosion(const Value& settings, const Context& context) {
  double wavelength_m = settings["scale"].number();
  double depth_m = settings["strength"].number() * wavelength_m / 4;
  const std::vector<double>& k = settings["k"].numbers;
  Erosion erosion{{}, wavelength_m / 2, context.below_is_smooth, settings["slope"].real(),
                  0,  (float)k[9]};
  Traits traits{.cost = 1, .is_smooth = false, .suits_grids = false};
  const std::uint64_t seed = context.seed_for(settings, "erosion", "layer");
  for (std::int64_t i = 0; i < settings["octaves"].integer() && wavelength_m * finest_frequency > 1;
       ++i) {
    erosion.octaves.push_back({Octave::seeded(k[8] / wavelength_m, math::mix(seed, i)),
                               static_cast<float>(depth_m),
                               static_cast<float>(wavelength_m),
                               {}});
    std::copy_n(k.begin(), 8, erosion.octaves.back().k);
    erosion.lowering_m += static_cast<float>(depth_m * settings["carve"].number());
    traits.include({.cost = context.dims == 2 ? 2.0 : 3.5, .whole_at_m = wavelength_m / 4});
    wavelength_m /= settings["lacunarity"].number();
    depth_m *= settings["gain"].number();
  }
  if (erosion.uses_gradient) {
    traits.reads = {{erosion.reading_m, true}};
  } else {
    traits.resamples = 4;
  }
  return {erosion, traits};
}

}  // namespace

SourceType erosion_type() {
  return {
      "erosion",
      "Cuts branching gullies and sharp ridges down the slopes of the ground below. Flats stay "
      "as they are.",
      {length_key("scale", "The distance between the largest gullies.").otherwise("1500"),
       number("strength", 0, 4, "The rise per metre of the largest gullies' sides.")
           .otherwise("0.3")
           .usually(0, 1),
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
           .otherwise("0.3")
           .logarithmic()
           .usually(0.01, 1),
       number("carve", -1, 1,
              "1 only cuts down, which sharpens peaks; 0 raises ridges as much as it cuts gullies; "
              "-1 only raises.")
           .otherwise("0"),
       numbers("k", 10, -100, 100, "").otherwise("0.05,0.4,0.36,1,2,0.5,4,1,1,0.5"),
       seed("seed", "Picks another pattern. It is mixed with the world's seed.").otherwise("0")},
      compile_erosion,
      SourceType::Joins::by_adding};
}

}  // namespace knoll::terrain

#include "terrain/layers/gullies.hpp"

#include <cmath>
#include <type_traits>

#include "terrain/eval/arithmetic.hpp"
#include "terrain/noise/kernels/stripes.hpp"

namespace knoll::terrain {
namespace {

// These were tuned by eye against surveyed relief, and for few closed hollows.
constexpr float weakest_wave = 0.45F;  // where waves cancel below this, they are not scaled back up
constexpr float crest_memory = 0.7F;   // how much of an octave the next repeats along its crests
constexpr float crest_clearing = 3.2F;   // how soon beside a crest there is full room
constexpr float crease_clearing = 1.5F;  // and beside a crease, where the ground lies smoother
constexpr float recovery = 0.6F;         // how fast room returns beside older ones
// A flank turns the slope, and so the next octave's stripes, by 53 degrees.
constexpr float branching_cos = 0.6F;
constexpr float branching_sin = 0.8F;

}  // namespace

Gullies::Gullies(Scratch& scratch, const Points& points, const Field& slope, const float* wander_m)
    : points_(points),
      wander_m_(wander_m),
      rise_(slope.value),
      across_(slope.gradient),
      room_(scratch.array(slope.count)),
      last_(scratch.array(slope.count)) {
  fill({slope.count, 0, room_}, 1);
  fill({slope.count, 0, last_}, 0);
  turn(0, room_);  // by a right angle, which on a sphere also drops the part that is not level
  each_point(slope.count, [rise = rise_, way = across_](std::size_t i) {
    rise[i] = std::sqrt(way[0][i] * way[0][i] + way[1][i] * way[1][i] + way[2][i] * way[2][i]);
    const float inverse = 1 / greater(rise[i], 1e-12F);
    for (int axis = 0; axis < 3; ++axis) way[axis][i] *= inverse;
  });
}

/// Turns `across_` about the vertical.
void Gullies::turn(float cosine, const float* sine) const {
  const Directions way = across_;
  if (points_.dims() == 2) {
    return each_point(points_.count(), [=](std::size_t i) {
      const float x = way[0][i];
      const float z = way[1][i];
      way[0][i] = cosine * x - sine[i] * z;
      way[1][i] = cosine * z + sine[i] * x;
    });
  }
  each_point(points_.count(), [=, up = points_.up()](std::size_t i) {
    const float x = way[0][i];
    const float y = way[1][i];
    const float z = way[2][i];
    way[0][i] = cosine * x + sine[i] * (up[1][i] * z - up[2][i] * y);
    way[1][i] = cosine * y + sine[i] * (up[2][i] * x - up[0][i] * z);
    way[2][i] = cosine * z + sine[i] * (up[0][i] * y - up[1][i] * x);
  });
}

void Gullies::carve(const GullyOctave& octave, const Weights& fade, const Field& out) const {
  Scratch scratch;
  float* cosine = scratch.array(out.count);
  float* sine = scratch.array(out.count);
  sample_stripes(octave.lattice, points_, across_, wander_m_, cosine, sine);
  // The wave's two arrays are reused for how this octave turns the slope, and for its own slope.
  float* turning = cosine;
  float* flank = sine;
  const auto flank_slope = static_cast<float>(4 * octave.depth_m * octave.lattice.frequency);
  const auto cut = [&](auto weight, auto has_gradient) {
    each_point(out.count, [=, rise = rise_, rooms = room_, last = last_](std::size_t i) {
      const float inverse = 1 / greater(std::abs(cosine[i]) + std::abs(sine[i]), weakest_wave);
      const float side = sine[i] * inverse;
      const float wave = cosine[i] * inverse;
      const float clearing =
          (crest_clearing + crease_clearing) / 2 + (crest_clearing - crease_clearing) / 2 * wave;
      const float room = rooms[i];
      const float value = last[i] + room * (wave - last[i]);
      const float shown = ease_out(rise[i] * octave.per_rise) * weight(i);
      out.value[i] += value * shown * octave.depth_m;
      // A crease is repeated in full, so that no side gully is deeper than the one it joins.
      last[i] = lesser(value, value * crest_memory);
      rooms[i] = (room + room * (1 - room) * recovery) * ease_out(std::abs(side) * clearing);
      // Turning gradually would smear finer stripes along the crest. It is safe to turn at once,
      // since they have no room there. The gradient does turn gradually, for a later erosion.
      turning[i] = side < 0 ? branching_sin : -branching_sin;
      if (has_gradient) flank[i] = between(side * 5, -1, 1) * room * shown * flank_slope;
    });
  };
  fade.apply([&](auto weight) {
    out.axes > 0 ? cut(weight, std::true_type{}) : cut(weight, std::false_type{});
  });
  for (int axis = 0; axis < out.axes; ++axis) {
    each_point(out.count, [=, gradient = out.gradient[axis], way = across_[axis]](std::size_t i) {
      gradient[i] -= way[i] * flank[i];
    });
  }
  turn(branching_cos, turning);
}

}  // namespace knoll::terrain

#include "terrain/noise/warp.hpp"

#include "math/hash.hpp"
#include "terrain/eval/arithmetic.hpp"

namespace knoll::terrain {
namespace {

void check_warp(const params::Value& warp, const params::Fail& fail) {
  if (!warp["mode"].given && warp["amplitude"].given) {
    fail(warp["amplitude"], R"(has no effect without a warp; add "mode": "fixed" or "recursive")");
  }
}

}  // namespace

params::Param warp_key() {
  using namespace params;
  static const Param warp =
      object("warp",
             {choice("mode", {"none", "fixed", "recursive"},
                     "`fixed` reads every octave at the point itself. `recursive` reads each at "
                     "the point as displaced so far, which breaks the pattern up more.")
                  .otherwise("none"),
              integer("octaves", 1, 32, "Each has twice the frequency and half the amplitude.")
                  .otherwise("3")
                  .usually(1, 8),
              number("amplitude", -1e7, 1e7,
                     "The first octave's greatest displacement. Give a `mode` with it.")
                  .otherwise("300")
                  .in("m")
                  .usually(0, 3000),
              number("frequency", 1e-9, 1e4, "Cells per metre.")
                  .otherwise("0.001")
                  .in("1/m")
                  .logarithmic()
                  .usually(1e-7, 1)},
             "Bends the pattern by displacing the point where it is read, with Perlin noise.")
          .checked_by(check_warp)
          .shared_as("warp");
  return warp;
}

Warp::Warp(const params::Value& warp, int dims, std::uint64_t seed, double scale)
    : perlin_(perlin_noise(dims)), is_recursive_(warp["mode"].text == "recursive") {
  if (warp["mode"].text == "none") return;
  double frequency = warp["frequency"].number();
  float amplitude_m = warp["amplitude"].real();
  for (std::int64_t i = 0; i < warp["octaves"].integer(); ++i) {
    if (frequency / std::min(scale, 1.0) > finest_frequency) break;
    Level level{{}, amplitude_m, static_cast<float>(scale / frequency)};
    for (int axis = 0; axis < dims; ++axis) {
      level.octaves[axis] = Octave::seeded(frequency, math::mix(math::mix(seed, i), axis));
    }
    levels_.push_back(level);
    traits_.include({.cost = dims * (perlin_.cost + 0.2),
                     .whole_at_m = scale / frequency / 2,
                     .suits_grids = false});
    const Pace each = *perlin_.pace;
    traits_.effort.replace(dims * (perlin_.cost + 0.2),
                           {dims * (each.scattered + 0.1), dims * (each.with_gradient + 0.4),
                            dims * ((is_recursive_ ? each.scattered : each.on_grid) + 0.1)},
                           level.size_m);
    frequency *= 2;
    amplitude_m /= 2;
  }
}

Shift Warp::shift(Scratch& scratch, const Block& block, int axes) const {
  Shift shift;
  for (int axis = 0; axis < block.dims(); ++axis) {
    shift[axis] = scratch.field(block.count(), axes);
    fill(shift[axis], 0);
  }
  for (const Level& level : levels_) {
    Scratch per_octave;
    const Weights fade = block.detail.fade(per_octave, level.size_m, block.count());
    if (fade.is_zero()) break;
    if (is_recursive_ && &level != &levels_.front()) {
      add_level(level, fade, Points(per_octave, block.points, shift), true, shift);
    } else {
      add_level(level, fade, block.points, false, shift);
    }
  }
  return shift;
}

/// `follows` says that the points were moved by the shift so far.
void Warp::add_level(const Level& level, const Weights& fade, const Points& points, bool follows,
                     const Shift& shift) const {
  Scratch scratch;
  Shift more;
  for (int axis = 0; axis < points.dims(); ++axis) {
    more[axis] = scratch.field_like(shift[axis]);
    perlin_.sample(level.octaves[axis], points, more[axis]);
    if (follows) pull_back(more[axis], shift);
  }
  const auto add = [&](float* sum, const float* term, float amount) {
    fade.apply([&](auto weight) {
      each_point(points.count(), [=](std::size_t i) { sum[i] += amount * weight(i) * term[i]; });
    });
  };
  const auto steepness = static_cast<float>(level.amplitude_m * level.octaves[0].frequency);
  for (int axis = 0; axis < points.dims(); ++axis) {
    add(shift[axis].value, more[axis].value, level.amplitude_m);
    for (int along = 0; along < shift[axis].axes; ++along) {
      add(shift[axis].gradient[along], more[axis].gradient[along], steepness);
    }
  }
}

}  // namespace knoll::terrain

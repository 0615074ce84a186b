#include "terrain/layers/distortion.hpp"

#include "math/elementary.hpp"
#include "terrain/eval/arithmetic.hpp"
#include "terrain/eval/stack.hpp"
#include "terrain/noise/warp.hpp"

namespace knoll::terrain {
namespace {

/// A direction has no meaning at a pole, so the push fades out beyond about 87 degrees.
constexpr float polar_cosine = 0.05F;

/// Spreads the distance in shift[0] over the axes.
void aim(const Shift& shift, const Points& points, double degrees) {
  Scratch scratch;
  const Compass compass = compass_at(scratch, points, polar_cosine);
  const math::SinCos heading = math::sincos_degrees(degrees);
  const Field share = scratch.field_like(shift[0]);
  fill(share, 0);
  for (int axis = points.dims() - 1; axis >= 0; --axis) {
    each_point(share.count, [=, east = static_cast<float>(heading.cos),
                             south = static_cast<float>(heading.sin)](std::size_t i) {
      share.value[i] = east * compass.east[axis][i] + south * compass.south[axis][i];
    });
    if (axis > 0) copy(shift[0], shift[axis]);
    multiply(shift[axis], share);
  }
}

/// Moves each displaced point straight up or down to the sphere, and returns what each was
/// multiplied by. That is exactly 1 for a point that was not displaced.
const float* settle(Scratch& scratch, const Points& displaced, const Points& start) {
  float* factors = scratch.array(start.count());
  each_point(start.count(),
             [=, from = start.coordinates(), to = displaced.coordinates()](std::size_t i) {
               const auto square = [i](const Coordinates& at) {
                 return at[0][i] * at[0][i] + at[1][i] * at[1][i] + at[2][i] * at[2][i] + 1e-6;
               };
               const double factor = std::sqrt(square(from) / square(to));
               for (double* axis : to) axis[i] *= factor;
               factors[i] = static_cast<float>(factor);
             });
  return factors;
}

/// Turns gradients at the settled points into those at the displaced ones.
void unsettle(const Field& out, const Points& settled, const float* factors, const float* weight) {
  if (out.axes == 0) return;
  each_point(out.count, [=, up = settled.up(), slope = out.gradient](std::size_t i) {
    // Where nothing moved, the bits must be those of a block that is passed over whole.
    const float upward =
        weight[i] == 0 ? 0
                       : slope[0][i] * up[0][i] + slope[1][i] * up[1][i] + slope[2][i] * up[2][i];
    for (int axis = 0; axis < 3; ++axis) {
      slope[axis][i] = limit_gradient(factors[i] * (slope[axis][i] - upward * up[axis][i]));
    }
  });
}

void distort(const Distortion& distortion, const Ground& ground, const Field& out) {
  const Block& block = ground.block();
  Scratch scratch;
  const Field weight = scratch.field_like(out);
  fill(weight, 0);
  Shift shift;
  for (int axis = 0; axis < block.dims(); ++axis) shift[axis] = scratch.field_like(out);
  if (!distortion.masks.weigh(ground, shift[0])) return ground.sample(block, out, ground.waters());
  add_scaled(weight, shift[0], distortion.opacity);
  for (std::size_t axis = 0; axis < distortion.channels.size(); ++axis) {
    distortion.channels[axis].run(ground, shift[axis]);
    multiply(shift[axis], weight);
  }
  if (distortion.channels.size() == 1) aim(shift, block.points, distortion.direction_degrees);
  const Points displaced(scratch, block.points, shift);
  const float* factors =
      distortion.keeps_to_sphere ? settle(scratch, displaced, block.points) : nullptr;
  ground.sample({displaced, block.detail}, out, ground.waters());
  if (factors != nullptr) unsettle(out, displaced, factors, weight.value);
  pull_back(out, shift);
}

}  // namespace

Node distortion_step(Distortion distortion) {
  Traits traits{.cost = 1.5, .suits_grids = false, .resamples = 1};
  traits.include(distortion.masks.traits());
  for (const Node& channel : distortion.channels) traits.include(channel.traits);
  // Its layer moves the ground, and makes no heights of its own.
  traits.reach_m += std::exchange(traits.amplitude_m, 0) * distortion.opacity;
  traits.widest_m = 0;
  return {[distortion = std::move(distortion)](const Ground& ground, const Field& out) {
            distort(distortion, ground, out);
          },
          traits};
}

}  // namespace knoll::terrain

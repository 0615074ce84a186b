#include "terrain/eval/stencil.hpp"

#include <cmath>

namespace knoll::terrain {

void Stencil::measure_rise(std::size_t count, Weights step_m, float* rise) const {
  step_m.apply([&](auto step) {
    each_point(count, [=, *this](std::size_t i) {
      const float eastward = east[i] - west[i];
      const float southward = south[i] - north[i];
      rise[i] = std::sqrt(eastward * eastward + southward * southward) / (2 * step(i));
    });
  });
}

Stencil sample_around(Scratch& scratch, const Ground& ground, double scale_m, float step_m) {
  return sample_around(scratch, ground, scale_m, Weights{step_m});
}

Stencil sample_around(Scratch& scratch, const Ground& ground, double scale_m, Weights step_m) {
  const Block block = ground.block().coarsened(scale_m);
  const Compass compass = compass_at(scratch, block.points);
  const auto toward = [&](const Directions& way, float sign) {
    const Field heights = scratch.field(block.count(), 0);
    Scratch inner;
    std::array<Field, 3> shift;
    for (int axis = 0; axis < block.dims(); ++axis) {
      shift[axis] = inner.field_like(heights);
      step_m.apply([&](auto step) {
        each_point(block.count(), [=, to = shift[axis].value, along = way[axis]](std::size_t i) {
          to[i] = along[i] * (sign * step(i));
        });
      });
    }
    const Points moved(inner, block.points, shift);
    ground.sample({moved, block.detail}, heights);
    return heights.value;
  };
  return {toward(compass.east, 1), toward(compass.east, -1), toward(compass.south, 1),
          toward(compass.south, -1), compass};
}

Effort stencil_effort(double scale_m) {
  Effort effort;
  effort.replaced_resamples = 4;
  effort.stencils_m = {scale_m};
  return effort;
}

}  // namespace knoll::terrain

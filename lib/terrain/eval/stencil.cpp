#include "terrain/eval/stencil.hpp"

namespace knoll::terrain {

Stencil sample_around(Scratch& scratch, const Ground& ground, double scale_m, float step_m) {
  const Block block = ground.block().coarsened(scale_m);
  const Compass compass = compass_at(scratch, block.points);
  const auto toward = [&](const Directions& way, float distance_m) {
    const Field heights = scratch.field(block.count(), 0);
    Scratch inner;
    std::array<Field, 3> shift;
    for (int axis = 0; axis < block.dims(); ++axis) {
      shift[axis] = inner.field_like(heights);
      each_point(block.count(), [=, to = shift[axis].value, along = way[axis]](std::size_t i) {
        to[i] = along[i] * distance_m;
      });
    }
    const Points moved(inner, block.points, shift);
    ground.sample({moved, block.detail}, heights);
    return heights.value;
  };
  return {toward(compass.east, step_m), toward(compass.east, -step_m),
          toward(compass.south, step_m), toward(compass.south, -step_m), compass};
}

Effort stencil_effort(double scale_m) {
  Effort effort;
  effort.replaced_resamples = 4;
  effort.stencils_m = {scale_m};
  return effort;
}

}  // namespace knoll::terrain

// The ground a step away in each compass direction, for what an analytic gradient cannot tell.
#pragma once

#include "terrain/eval/stack.hpp"

namespace knoll::terrain {

struct Stencil {
  /// The rise per metre, given the step that it was sampled with.
  void measure_rise(std::size_t count, Weights step_m, float* rise) const;
  float lowest(std::size_t i) const {
    return lesser(lesser(east[i], west[i]), lesser(south[i], north[i]));
  }

  const float* east;
  const float* west;
  const float* south;
  const float* north;
  Compass compass;
};

/// Four calls of Ground::sample, at no finer a footprint than `scale_m`.
Stencil sample_around(Scratch& scratch, const Ground& ground, double scale_m, float step_m);
/// The same with a step for each point.
Stencil sample_around(Scratch& scratch, const Ground& ground, double scale_m, Weights step_m);

/// Stands for the four resamples of one such call.
Effort stencil_effort(double scale_m);

}  // namespace knoll::terrain

// Measures of the ground that are both masks and named fields.
#pragma once

#include "terrain/eval/node.hpp"

namespace knoll::terrain {

Node height_measure();

/// In degrees, ignoring detail finer than `scale_m`.
Node slope_measure(double scale_m);

/// The same from differences of heights, across the footprint or a metre if that is more.
Node slope_by_differences();

/// The rise per metre of ground that has a gradient.
void measure_rise(const Points& points, const Field& ground, float* rise);

}  // namespace knoll::terrain

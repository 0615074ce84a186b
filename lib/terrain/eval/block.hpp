// What a step is asked for: points, and the finest detail wanted at each.
#pragma once

#include <algorithm>

#include "terrain/eval/each_point.hpp"
#include "terrain/eval/points.hpp"

namespace knoll::terrain {

/// One over a footprint in true metres.
inline float sharpness_of(double footprint_m) {
  return static_cast<float>(1 / std::max(footprint_m, 1e-20));
}

/// Sharpness at each point. It varies within a block only on a sphere.
struct Detail {
  float least = sharpness_of(0);
  float most = sharpness_of(0);
  const float* each = nullptr;  ///< to be capped at `most`; unused where least == most

  float at(std::size_t i) const { return least == most ? most : lesser(each[i], most); }

  /// With no footprint finer than `scale_m`.
  Detail coarsened(double scale_m) const {
    const float cap = sharpness_of(scale_m);
    return {lesser(least, cap), lesser(most, cap), each};
  }

  /// For the points from `first` on.
  Detail from(std::size_t first) const {
    return {least, most, least == most ? each : each + first};
  }

  /// Whether a feature of this width has faded away at every point.
  bool hides(double size_m) const { return static_cast<float>(size_m) * most <= 1; }

  /// How much to keep of a feature: all of it at two footprints across, none at one.
  Weights fade(Scratch& scratch, float size_m, std::size_t count) const {
    const auto weight = [size_m](float sharpness) { return saturate(size_m * sharpness - 1); };
    if (weight(least) == weight(most)) return {weight(most)};
    float* weights = scratch.array(count);
    each_point(count, [=, *this](std::size_t i) { weights[i] = weight(lesser(each[i], most)); });
    return {0, weights};
  }
};

struct Block {
  const Points& points;
  Detail detail;

  std::size_t count() const { return points.count(); }
  int dims() const { return points.dims(); }
  Block coarsened(double scale_m) const { return {points, detail.coarsened(scale_m)}; }
};

}  // namespace knoll::terrain

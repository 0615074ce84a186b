// Sixteen points and the reaches near them, as the painting kernels take them.
#pragma once

#include <array>
#include <span>

#include "terrain/eval/scratch.hpp"
#include "terrain/water/landform.hpp"

namespace knoll::terrain {

/// A reach, with its start measured from the same origin as the points.
struct Stroke {
  std::array<float, 3> from;
  std::array<float, 3> along;
  std::array<float, 3> side;
  const Reach* reach;
};

/// The ground and water at one point.
struct Painted {
  float height;
  float slope;  ///< of the hillsides around it
  float keep;
  float lift;
  float rock;
  float outfall;
  float kind;
  float level;
  float flow;
  float cover;
};

struct alignas(64) Brush {
  using Lanes = std::array<float, lane_group>;

  std::array<Lanes, 3> at;
  Lanes ground;     ///< the mean ground that the layers below give
  Lanes footprint;  ///< in metres

  Lanes height;
  Lanes slope;
  Lanes keep;
  Lanes lift;
  Lanes rock;
  Lanes outfall;
  Lanes kind;
  Lanes level;
  Lanes flow;
  Lanes cover;
};

/// What stays the same over one painting.
struct Canvas {
  const Landform& landform;
  float cell_m;
  bool is_finest;
  bool for_nodes;    ///< `slope`, `keep`, `lift` and `rock` are wanted, and no channels
  bool with_waters;  ///< `outfall` is wanted
};

/// The hillsides, and the lakes among them.
void paint_hillsides(const Canvas& canvas, std::span<const Stroke> strokes, Brush& brush);

/// Cuts the rivers' beds into what paint_hillsides() left, and fills them.
void paint_channels(const Canvas& canvas, std::span<const Stroke> strokes, Brush& brush);

}  // namespace knoll::terrain

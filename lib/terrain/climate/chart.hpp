// The climate at the nodes of a coarse lattice: all of a sphere, or one square of the plane.
#pragma once

#include <cstdint>
#include <vector>

#include "math/elementary.hpp"
#include "terrain/eval/stack.hpp"

namespace knoll::terrain {

/// A `climate` section's settings.
struct Weather {
  int dims;
  double cell_m;
  float sea_level;
  float equator_c;
  float pole_c;
  float latitude;         ///< of all of a plane
  math::SinCos downwind;  ///< on a plane, from +x toward +z
  float rain_mm;
  float inland;
  float shadow_m;
  float variety;
  std::uint64_t seed;
};

struct Climatic {
  float warmth_c;  ///< at sea level
  float rain_mm;
  float height_m;  ///< the mean height above the sea, at which that rain falls
};

/// The same at each point of a block.
struct Climatics {
  float* warmth_c;
  float* rain_mm;
  float* height_m;
};

/// What a plane has at a footprint too wide to show its charts: the mean over the land in a few
/// dozen rows of nodes, near the origin and far from it. It takes as much work as a chart.
struct UsualClimate : Region {
  UsualClimate(const Weather& weather, const Below& below);

  std::size_t bytes() const { return sizeof(UsualClimate); }

  Climatic mean = {};
};

/// On a sphere, columns run east from 180 degrees and rows south from the pole. On a plane, columns
/// run downwind. The last row and column are the next chart's first.
struct Chart : Region {
  static constexpr int sphere_columns = 384;
  static constexpr int plane_columns = 64;

  /// `row` and `column` count charts, and are 0 on a sphere.
  Chart(const Weather& weather, const Below& below, std::int64_t row, std::int64_t column);

  /// Heights that making one reads.
  static double samples(int dims);

  std::size_t bytes() const { return sizeof(Chart) + nodes.capacity() * sizeof(Climatic); }

  /// Between the nodes. Both are from 0 to the count of cells.
  Climatic at(float row, float column) const;
  void at(const float* row, const float* column, std::size_t count, const Climatics& out) const;

  int rows;  ///< of cells
  int columns;
  std::vector<Climatic> nodes;
};

}  // namespace knoll::terrain

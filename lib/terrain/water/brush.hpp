// Points, as the painting kernels take them.
#pragma once

#include <array>
#include <functional>

#include "terrain/eval/points.hpp"
#include "terrain/water/landform.hpp"

namespace knoll::terrain {

/// Points to paint, and the ground and water that painting leaves at each. Every array runs on to a
/// multiple of lane_group, with copies of the last point.
struct Sheet {
  enum Layer : std::uint8_t {
    ground,     ///< given: the mean ground that the layers below have
    footprint,  ///< given, in metres
    height,
    slope,  ///< of the hillsides around it
    keep,
    lift,
    rock,
    rise_x,  ///< and the next two: the gradient, roughly
    rise_y,
    rise_z,
    outfall,
    inland,  ///< 1 if the ground below made no difference
    kind,
    level,
    flow,
    cover,
    looseness,  ///< 1 for a river that lies on the ground, and 0 for one that keeps its level
    layer_count,
  };

  Sheet(Scratch& scratch, std::size_t points);

  float* operator[](Layer layer) const { return layers[layer]; }
  Vec point(std::size_t i) const { return {at[0][i], at[1][i], at[2][i]}; }
  void set(std::size_t i, const Vec& place, float ground_m, float footprint_m) const;
  /// Fills the rest of the arrays once every point is set.
  void pad() const;
  /// A view of some points. `first` is a multiple of lane_group, and so is `size` unless the view
  /// runs to the end.
  Sheet part(std::size_t first, std::size_t size) const;

  std::size_t count;
  Coordinates at;  ///< settled on the level's lattice; on a plane the third is 0
  std::array<float*, layer_count> layers;
};

using Floats = std::array<float, 3>;

inline Floats floats_of(const Vec& v) {
  return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}

struct Ball {
  Vec centre;
  double radius_m;
};

/// One lane_group of a cluster.
struct Brush {
  const Sheet& sheet;
  const Directions& offsets;
  std::size_t first;

  float* operator[](Sheet::Layer layer) const { return sheet[layer] + first; }
  const float* at(int axis) const { return offsets[axis] + first; }
};

/// A sheet whose points lie so close together that floats measure them exactly from one origin.
struct Cluster {
  std::size_t brush_count() const { return padded(sheet.count) / lane_group; }
  Brush brush(std::size_t index) const { return {sheet, offsets, index * lane_group}; }

  const Sheet& sheet;
  Vec origin;
  Directions offsets;  ///< of the points
  Ball ball;           ///< around them all
  Directions centres;  ///< of a ball around each brush, as offsets
  float* radii_m;
};

/// Halves a sheet until each part is a cluster on a lattice with this cell, and calls use() for
/// each. It is quickest when points that are near in the list are near on the ground.
void each_cluster(const Sheet& sheet, float cell_m, const std::function<void(const Cluster&)>& use);

/// What stays the same over one painting.
struct Canvas {
  /// With a margin for rounding.
  float hillside_reach_m() const { return 1.001F * static_cast<float>(hillside_reach) * cell_m; }

  const Landform& landform;
  float cell_m;
  bool is_finest;
  bool for_nodes;     ///< `keep` to `rise_z` are wanted, and no channels
  bool with_waters;   ///< `slope` is wanted, as the `hillside` field has it
  bool keeps_detail;  ///< the ground below counts between the nodes, and not only near the coast
};

}  // namespace knoll::terrain

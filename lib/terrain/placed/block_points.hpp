// A block's points as places and rasters need them: on the surface, and in compact groups.
#pragma once

#include <functional>

#include "places/space.hpp"
#include "terrain/eval/node.hpp"

namespace knoll::terrain {

inline places::Space space_of(const Context& context) { return {context.dims == 3}; }

inline math::Vec point_at(const Coordinates& position, int dims, std::size_t i) {
  return {position[0][i], position[1][i], dims == 3 ? position[2][i] : 0};
}

inline double footprint_at(const Detail& detail, std::size_t i) { return 1.0 / detail.at(i); }

/// Writes one point's value, and its gradient if that is wanted.
inline void store(const Field& out, std::size_t i, double value, const math::Vec& gradient) {
  out.value[i] = static_cast<float>(value);
  const std::array parts = {gradient.x, gradient.y, gradient.z};
  for (int axis = 0; axis < out.axes; ++axis) {
    out.gradient[axis][i] = limit_gradient(static_cast<float>(parts[axis]));
  }
}

/// Holds all of them. On a grid it needs no position for each point.
places::Ball ball_around(const Points& points);

places::Ball ball_around(const places::Packet& points, places::Space space);

/// Below this footprint, places are followed to the millimetre.
inline constexpr double places_whole_at_m = 1.0 / 256;

/// How far a place may be simplified: a power of two, and at most a quarter of the footprint.
double tolerance_at(double footprint_m);

/// Sixteen points of a block.
struct BlockPacket {
  places::Packet points;
  places::Lanes<std::uint32_t> index;  ///< of each in the block; one may come more than once
};

/// A way through a block's points, a tolerance at a time.
struct PacketWalk {
  /// Starts on the points of one tolerance.
  std::function<void(double tolerance_m)> begin;
  /// Whether any point within the ball needs a closer look. Each packet lies in the latest ball.
  std::function<bool(const places::Ball&)> enters;
  std::function<void(const BlockPacket&)> visit;
  /// Is given runs of the points that the last call of `enters` refused.
  std::function<void(std::size_t first, std::size_t count)> skip = nullptr;
};

void walk_packets(const Block& block, const PacketWalk& walk);

}  // namespace knoll::terrain

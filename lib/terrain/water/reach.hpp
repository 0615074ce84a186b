// A piece of a valley, with all that is needed to paint it and to refine it. It points to nothing,
// so a window of the network never has to look outside itself.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "terrain/water/lattice.hpp"

namespace knoll::terrain {

/// No reach is longer than this many cells of its level.
inline constexpr double longest_reach = 1.7;
/// A reach shapes the ground up to this many cells from the line between its ends. Of seven million
/// points on land, none was more than 1.3 cells from a reach.
inline constexpr double hillside_reach = 1.4;

/// Courses curve no more sharply than this heading at their ends, which keeps them near their line.
inline constexpr float sharpest_heading = 0.9F;

inline constexpr float no_lake = -1e9F;

/// The valley at one end of a reach. Every member varies evenly along the reach.
struct ReachEnd {
  float level = 0;    ///< of the river; never higher downstream, except under a lake
  float floor = 0;    ///< of the valley, a bank's height above `level`
  float flow = 0;     ///< in cubic metres a second
  float plain_m = 0;  ///< half the width of the floor
  float slope = 0;    ///< of the hillsides
  float gorge = 0;    ///< how far the floor is sunk into them, between steeper walls
  float ground = 0;   ///< of the layers below, so far as these heights take it into account
  float keep = 1;     ///< the share of finer detail from the layers below that is kept
  float lift = 0;     ///< raises the layers below where a river has to cross ground under the sea
  float rock = 0;     ///< from about -1 for soft and worn to 1 for hard and steep
  float plateau = 0;  ///< 1 where hillsides level off at the height of the layers below
  float outfall = 0;  ///< the level of the nearest water downstream
  /// 1 for a valley, and 0 for a line on a smooth slope, across which the ground rises by `lean`.
  float incision = 1;
  float lean = 0;     ///< per metre toward `side`
  float heading = 0;  ///< the tangent of the angle by which the course turns toward `side` here
};

/// `share` of the way from `a` to `b`.
ReachEnd between(const ReachEnd& a, const ReachEnd& b, float share);

/// A kite's half-widths at the middle of a reach's line: away from its `side`, and toward it.
using Room = std::array<float, 2>;

struct Reach {
  Vec from = {};
  Vec to = {};
  Vec along = {};  ///< unit vectors
  Vec side = {};
  std::uint64_t id = 0;
  float length_m = 0;
  ReachEnd head = {};
  ReachEnd foot = {};
  float lake = no_lake;      ///< the level of the lake that covers any ground below it hereabouts
  Room room = {1e9F, 1e9F};  ///< for its channel, among the other rivers
  float flat_m = 0;          ///< how much of its end lies level, on a larger river's floor
  std::uint8_t age = 0;      ///< for how many levels its head has been a node
  std::uint8_t generations = 0;  ///< for how many levels it has been a valley
  bool is_first = false;         ///< nothing drained to it when it was made
  bool is_last = false;          ///< nothing continues it
  bool is_left_handed = false;   ///< which way this river's meanders start
  bool will_deepen = false;      ///< it is a level stretch that becomes a lake at the next level
  bool is_knoll = false;  ///< it is no valley, but holds up ground that no valley could reach
  bool has_wide_channel = false;  ///< its water is painted from the coarser reach it came from
  bool is_drawn = false;          ///< it follows one of the lines of `rivers`

  /// Sets the ends, and what follows from them.
  void run(const Vec& start, const Vec& end, const Lattice& lattice);

  Vec middle() const { return (from + to) * 0.5; }
  /// Of the line between its ends.
  double square_distance_to(const Vec& point) const {
    const Vec offset = point - from;
    return square(offset - along * held(dot(offset, along), 0, length_m));
  }
  /// The heading that would make the course run in that direction.
  float heading_of(const Vec& way) const;
};

/// In the order of their pages, which is the same for any selection of them. Sums over reaches rely
/// on that to give the same bits.
using ReachList = std::span<const Reach* const>;

/// Of reaches, or of pointers to them.
template <class Reaches>
std::vector<Vec> middles_of(const Reaches& reaches) {
  std::vector<Vec> middles(reaches.size());
  std::ranges::transform(reaches, middles.begin(), &Reach::middle);
  return middles;
}

}  // namespace knoll::terrain

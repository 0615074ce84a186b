#include "map/polygon_clip.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace knoll::map {
namespace {

constexpr int low = -buffer_units;
constexpr int high = mvt::extent + buffer_units;
constexpr int side = high - low;
/// Clockwise from the north-west.
const mvt::Path corners = {{low, low}, {high, low}, {high, high}, {low, high}};

/// How far clockwise round the buffer's edge a point on it lies.
int way_round(const mvt::Point& point) {
  if (point.y == low) return point.x - low;
  if (point.x == high) return side + point.y - low;
  if (point.y == high) return 2 * side + high - point.x;
  return 3 * side + high - point.y;
}

Positions positions_of(const mvt::Path& ring) {
  Positions positions;
  for (const auto& [x, y] : ring) positions.push_back({1.0 * x, 1.0 * y});
  return positions;
}

/// Above 0 for a ring that runs clockwise on the map.
double twice_area(const Positions& ring) {
  double sum = 0;
  for (std::size_t k = 2; k < ring.size(); ++k) {
    sum += (ring[k - 1][0] - ring[0][0]) * (ring[k][1] - ring[0][1]) -
           (ring[k - 1][1] - ring[0][1]) * (ring[k][0] - ring[0][0]);
  }
  return sum;
}

bool holds(const Positions& ring, const Position& point) {
  bool is_inside = false;
  for (std::size_t k = 0; k < ring.size(); ++k) {
    const Position& a = ring[k];
    const Position& b = ring[(k + 1) % ring.size()];
    if ((a[1] < point[1]) == (b[1] < point[1])) continue;
    is_inside ^= a[0] + (b[0] - a[0]) * (point[1] - a[1]) / (b[1] - a[1]) < point[0];
  }
  return is_inside;
}

/// From the end of each piece, the edge is followed clockwise to the next piece's start.
std::vector<mvt::Path> joined(const std::vector<mvt::Path>& pieces) {
  std::multimap<int, const mvt::Path*> starts;
  for (const mvt::Path& piece : pieces) starts.emplace(way_round(piece.front()), &piece);
  std::vector<mvt::Path> rings;
  while (!starts.empty()) {
    mvt::Path& ring = rings.emplace_back();
    const auto first = starts.begin();
    auto next = first;
    do {
      ring.insert(ring.end(), next->second->begin(), next->second->end());
      if (next != first) starts.erase(next);
      const int from = way_round(ring.back());
      next = starts.lower_bound(from);
      const bool wraps = next == starts.end();
      if (wraps) next = starts.begin();
      const int to = next->first + (wraps ? 4 * side : 0);
      for (int corner = from / side + 1; corner * side < to; ++corner)
        ring.push_back(corners[corner % 4]);
    } while (next != first);
    starts.erase(first);
  }
  return rings;
}

/// Leaves out repeated points. It is false if rounding has left the ring with no area, or inside
/// out.
bool tidy(mvt::Path& ring, bool is_outer) {
  ring.erase(std::unique(ring.begin(), ring.end()), ring.end());
  if (ring.front() == ring.back()) ring.pop_back();
  return twice_area(positions_of(ring)) * (is_outer ? 1 : -1) > 0;
}

}  // namespace

std::vector<mvt::Path> clipped_polygon(std::vector<Positions>& rings, const terrain::Call& call) {
  const auto is_outside = [](const Position& at) {
    return std::min(at[0], at[1]) < low || std::max(at[0], at[1]) > high;
  };
  std::vector<mvt::Path> pieces;
  std::vector<mvt::Path> outers;
  std::vector<mvt::Path> holes;
  bool covers_tile = false;
  for (Positions& ring : rings) {
    const bool is_outer = &ring == rings.data();
    if ((twice_area(ring) > 0) != is_outer) std::ranges::reverse(ring);
    const auto outside = std::ranges::find_if(ring, is_outside);
    if (outside == ring.end()) {
      std::ranges::transform(ring, std::back_inserter((is_outer ? outers : holes).emplace_back()),
                             rounded);
      continue;
    }
    covers_tile ^= holds(ring, {0, 0});
    std::rotate(ring.begin(), outside, ring.end());
    ring.push_back(ring.front());
    std::ranges::move(clipped_line(ring), std::back_inserter(pieces));
  }
  std::ranges::move(joined(pieces), std::back_inserter(outers));
  if (pieces.empty() && covers_tile) outers.push_back(corners);

  std::vector<mvt::Path> result;
  for (mvt::Path& hole : holes) {
    if (!tidy(hole, false)) hole.clear();
  }
  for (mvt::Path& outer : outers) {
    if (!tidy(outer, true)) continue;
    result.push_back(outer);
    const Positions outline = positions_of(outer);
    for (mvt::Path& hole : holes) {
      call.check();
      if (hole.empty() ||
          (outers.size() > 1 && !holds(outline, {1.0 * hole[0].x, 1.0 * hole[0].y})))
        continue;
      result.push_back(std::exchange(hole, {}));
    }
  }
  return result;
}

}  // namespace knoll::map

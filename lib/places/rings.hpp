// The border of all of a geometry's polygons together.
#pragma once

#include <vector>

#include "places/space.hpp"

namespace knoll::places {

/// A sphere has no outside from which to count crossings, so they are counted from this direction.
/// It lies in the South Pacific, on no round meridian or parallel.
inline constexpr Vec reference_point = {-0.3619427, -0.5491236, -0.7532987};

struct Rings {
  /// Each is closed, and has the inside on its left, where the second axis is left of the first.
  std::vector<Path> paths;
  /// How many polygons hold the reference point. On a plane it is 0.
  int reference_depth = 0;
};

/// Of a ring on a sphere, as seen from above. `path` was traced from `lonlat`.
bool has_inside_on_left(const Path& path, const Line& lonlat);

/// An edge that two polygons share is no border, and nor is the cut along 180° that GeoJSON asks
/// for. Both are left out.
Rings rings_of(const Geometry& geometry, Space space);

}  // namespace knoll::places

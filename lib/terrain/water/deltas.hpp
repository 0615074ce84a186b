// Fans of low land that some rivers build where they meet the sea, cut by branching channels.
#pragma once

#include <span>
#include <vector>

#include "terrain/water/brush.hpp"

namespace knoll::terrain {

struct Delta {
  Vec apex;  ///< on the river
  Vec along;
  Vec side;
  float radius_m;
  float channel_m;  ///< half the width of its river
  std::uint64_t id;

  /// It changes no ground further from its apex than this.
  double reach_m() const { return 1.3 * radius_m; }

  /// Builds it on the painted hillsides.
  void build_on(const Canvas& canvas, const Cluster& cluster) const;
};

/// A delta is made at the level where its radius is between half of this many cells and all of it.
inline constexpr float widest_delta = 4;

/// Adds the deltas that the reaches of a level with this cell build, and that touch the window.
void find_deltas(std::span<const Reach> reaches, const Window& window, float cell_m,
                 const Landform& landform, std::vector<Delta>& deltas);

}  // namespace knoll::terrain

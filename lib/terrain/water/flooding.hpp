// Which way water runs over a root graph. It comes from a priority flood
// (Barnes, Lehman and Mulla 2014), which rises from the sea and so finds a way out of every hollow.
#pragma once

#include <vector>

#include "terrain/water/reach.hpp"
#include "terrain/water/root_graph.hpp"

namespace knoll::terrain {

inline constexpr std::uint32_t no_node = ~std::uint32_t{0};

struct Flood {
  /// Land, each node after its receiver. It leaves out scraps too small to hold a lake.
  std::vector<std::uint32_t> order;
  /// For each node. Land with no way to the sea ends at sinks, which have no receiver.
  std::vector<std::uint32_t> receiver;
};

/// Lakes, as a level for each node under one and no_lake for the rest.
using LakeLevels = std::vector<float>;

struct Lakes {
  LakeLevels levels;
  std::vector<std::uint32_t> sinks;  ///< the lowest node of each lake that has no outlet
};

/// Each node takes its steepest way over `heights`, among those that the flood has reached. A lake
/// gets one outlet. `lakes` may hold no levels at all.
Flood flood(const RootGraph& graph, std::span<const float> heights, const Lakes& lakes);

}  // namespace knoll::terrain

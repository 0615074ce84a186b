// The first level of a river network, which is the only one that is solved as a whole.
#pragma once

#include <vector>

#include "terrain/water/landform.hpp"
#include "terrain/water/root_graph.hpp"

namespace knoll::terrain {

std::vector<Reach> solve_root(const RootGraph& graph, const Lattice& lattice,
                              const Landform& landform, const Bedrock& bedrock);

}  // namespace knoll::terrain

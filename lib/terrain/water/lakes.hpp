// Which hollows of a root graph hold lakes.
#pragma once

#include "terrain/water/flooding.hpp"
#include "terrain/water/landform.hpp"

namespace knoll::terrain {

/// The ground around a lake is probed with detail down to this share of a cell.
inline constexpr double probe_detail = 1.0 / 8;

/// Some of the ground's hollows, filled part of the way. Rivers will cut through the other rims.
/// In land with no way to the sea, the lowest ground and every large hollow keep their water.
Lakes find_lakes(const RootGraph& graph, const Lattice& lattice, const Landform& landform,
                 const Bedrock& bedrock);

}  // namespace knoll::terrain

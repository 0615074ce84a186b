// The address of a chunk of game terrain.
#pragma once

#include <vector>

#include "features/cells.hpp"
#include "server/routing/route.hpp"

namespace knoll::server {

/// Describes `cx` and `cz`.
std::vector<params::Param> chunk_address();

/// The chunk that the path names. Throws a 404 if it lies beyond the world's reach.
features::Cells addressed_cells(const Request& request, std::array<int, 2> counts,
                                std::array<double, 2> spacing_m);

/// Describes `size`, `spacing` and `footprint`.
std::vector<params::Param> cell_params();

/// The chunk that the path names, in the shape that those parameters give.
features::Cells cells_of(const Request& request);

}  // namespace knoll::server

// Terrain tiles in Cesium's quantized-mesh-1.0, with the octvertexnormals and watermask extensions.
#pragma once

#include <string>

#include "grid/geographic.hpp"
#include "terrain/terrain.hpp"

namespace knoll::formats {

terrain::Cost quantized_mesh_cost(const terrain::Terrain& terrain, const grid::GeographicTile& tile,
                                  double footprint_m);

/// Heights stand on the WGS 84 ellipsoid. `footprint_m` is in true metres. With `flat_sea`, the
/// mesh follows the water's surface in place of the sea floor.
std::string quantized_mesh(const terrain::Terrain& terrain, const grid::GeographicTile& tile,
                           double footprint_m, bool flat_sea = false,
                           const terrain::Call& call = {});

}  // namespace knoll::formats

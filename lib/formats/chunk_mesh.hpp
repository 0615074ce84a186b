// A chunk of ground as triangles, with normals and the materials' colours.
#pragma once

#include "formats/gltf.hpp"
#include "grid/grid.hpp"
#include "terrain/terrain.hpp"

namespace knoll::formats {

/// A vertex for each sample, row by row, in true metres from the north-west one. Normals read the
/// ground beyond the edges, so neighbours agree on them. A skirt, which hides cracks between chunks
/// of unequal spacing, hangs `skirt_m` below the edges; its vertices come last.
Mesh chunk_mesh(const terrain::Terrain& terrain, const grid::Grid& grid, double footprint,
                double skirt_m, const terrain::Call& call = {});

}  // namespace knoll::formats

// Heights as an uncompressed Float32 GeoTIFF (OGC GeoTIFF 1.1) in EPSG:3857, written by libtiff.
#pragma once

#include "formats/raster_writer.hpp"
#include "grid/grid.hpp"

namespace knoll::formats {

/// Each sample of `grid` is the centre of a pixel. The file places its rows rightly in either
/// order.
std::unique_ptr<RasterWriter> geotiff_writer(const grid::Grid& grid, bool south_first, Sink sink);

}  // namespace knoll::formats

// Rasters as GeoTIFF.
#include "formats/geotiff.hpp"
#include "formats/raster.hpp"

namespace knoll::formats {
namespace {

BandWriter tif_bands(const Raster& raster, Sink sink) {
  const std::size_t columns = raster.grid.columns;
  auto tif = std::make_shared<GeoTiffWriter>(raster.grid, raster.south_first, std::move(sink));
  return [tif, columns](const Band& band) {
    for (std::size_t row = 0; row < band.rows; ++row) {
      tif->add_row({&band.values[row * columns], columns});
    }
  };
}

}  // namespace

RasterFormat tif_format() {
  return {.extension = "tif",
          .other_extension = "tiff",
          .content_type = "image/tiff",
          .holds = RasterFormat::Holds::floats,
          .cost = 0.5,
          .band_writer = tif_bands};
}

}  // namespace knoll::formats

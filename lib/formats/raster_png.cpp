// Rasters as PNG.
#include <cstring>

#include "formats/png.hpp"
#include "formats/raster.hpp"

namespace knoll::formats {
namespace {

BandWriter png_bands(const Raster& raster, Sink sink) {
  const std::size_t columns = raster.grid.columns;
  const std::size_t row_bytes = columns * bytes_of(raster.pixel());
  auto png =
      std::make_shared<PngWriter>(columns, raster.grid.rows, raster.pixel(), std::move(sink));
  return [png, columns, row_bytes, code = raster.code()](const Band& band) {
    for (std::size_t row = 0; row < band.rows; ++row) {
      if (code) {
        pack_heights({&band.values[row * columns], columns}, *code, png->row());
      } else {
        std::memcpy(png->row(), &band.pixels[row * row_bytes], row_bytes);
      }
      png->add_row();
    }
  };
}

std::string compact_png(const Raster& raster, Band whole) {
  const grid::Grid& grid = raster.grid;
  const std::size_t bytes = grid.size() * bytes_of(raster.pixel());
  if (const auto code = raster.code()) {
    whole.pixels = std::make_unique_for_overwrite<std::uint8_t[]>(bytes);
    pack_heights({whole.values.get(), grid.size()}, *code, whole.pixels.get());
  }
  return picture_png({whole.pixels.get(), bytes}, grid.columns, raster.pixel(),
                     raster.is_shaded() ? Search::after_trial : Search::always);
}

}  // namespace

RasterFormat png_format() {
  return {.extension = "png",
          .content_type = "image/png",
          .holds = RasterFormat::Holds::pixels,
          .cost = 1.3,
          .band_writer = png_bands,
          .compact_file = compact_png,
          .compact_cost = 14};
}

}  // namespace knoll::formats

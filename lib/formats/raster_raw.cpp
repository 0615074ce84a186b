// Rasters with no header, least significant byte first: f32 and r16.
#include <bit>

#include "formats/raster.hpp"

namespace knoll::formats {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr const char* bytes_type = "application/octet-stream";

BandWriter raw_bands(const Raster& raster, Sink sink) {
  return [columns = raster.grid.columns, code = raster.code(), sink = std::move(sink),
          written = std::uint64_t{0}](const Band& band) mutable {
    const std::span<const float> heights(band.values.get(), band.rows * columns);
    std::string_view bytes(reinterpret_cast<const char*>(heights.data()), heights.size_bytes());
    std::string codes;
    if (code) {
      codes.resize(2 * heights.size());
      pack_heights(heights, *code, reinterpret_cast<std::uint8_t*>(codes.data()));
      for (std::size_t i = 0; i < codes.size(); i += 2) std::swap(codes[i], codes[i + 1]);
      bytes = codes;
    }
    sink(written, bytes);
    written += bytes.size();
  };
}

}  // namespace

RasterFormat f32_format() {
  return {.extension = "f32",
          .content_type = bytes_type,
          .holds = RasterFormat::Holds::floats,
          .cost = 0.3,
          .band_writer = raw_bands};
}

RasterFormat r16_format() {
  return {.extension = "r16",
          .other_extension = "raw",
          .content_type = bytes_type,
          .holds = RasterFormat::Holds::gray16,
          .cost = 0.6,
          .band_writer = raw_bands};
}

}  // namespace knoll::formats

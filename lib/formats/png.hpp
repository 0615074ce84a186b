// Heights and pictures as PNG. The bytes are the same on every CPU.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "formats/height_code.hpp"
#include "formats/png_file.hpp"
#include "formats/raster_writer.hpp"

namespace knoll::formats {

/// RGB for a code of three bytes, and otherwise grey.
std::unique_ptr<RasterWriter> png_writer(int columns, int rows, const HeightCode& code, Sink sink);

/// For pixels that repeat, such as pictures and rounded heights: it searches for matches, at about
/// eight times the cost of png_writer. `pixels` holds whole rows, top first.
std::string picture_png(std::span<const std::uint8_t> pixels, int columns, Pixel pixel);

}  // namespace knoll::formats

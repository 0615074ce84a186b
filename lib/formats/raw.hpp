// Headerless little-endian rasters, as game engines import them.
#pragma once

#include <array>

#include "formats/raster_writer.hpp"

namespace knoll::formats {

/// Float32 metres.
std::unique_ptr<RasterWriter> f32_writer(Sink sink);

/// Unsigned 16 bits, from 0 at range[0] to 65535 at range[1].
std::unique_ptr<RasterWriter> r16_writer(std::array<double, 2> range, Sink sink);

}  // namespace knoll::formats

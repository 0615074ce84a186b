// The file formats of rasters. Routes and export read this table, so a new format is one file that
// defines a function below, and one line in raster_formats().
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "formats/sink.hpp"

namespace knoll::formats {

struct Raster;

/// Rows in the file's order: a field's values, or a picture's pixels.
struct Band {
  std::size_t rows = 0;
  std::unique_ptr<std::uint8_t[]> pixels = nullptr;
  std::unique_ptr<float[]> values = nullptr;
};

/// Takes every band in order, and completes the file with the last. The bytes do not depend on how
/// the rows were divided.
using BandWriter = std::function<void(const Band&)>;

struct RasterFormat {
  enum class Holds : std::uint8_t {
    floats,
    gray16,
    pixels,  ///< as the raster's `encoding` says
  };

  std::string extension;
  std::string other_extension = {};  ///< one that the name of an exported file may have instead
  std::string content_type;
  Holds holds;
  double cost;  ///< of writing one sample, in the units of terrain::Cost
  BandWriter (*band_writer)(const Raster& raster, Sink sink);
  /// If set, it makes a smaller file of pixels that repeat, from a band that holds every row.
  std::string (*compact_file)(const Raster& raster, Band whole) = nullptr;
  double compact_cost = 0;
  bool holds_gray16 = true;
  bool takes_quality = false;       ///< it may lose detail in a picture, to make the file smaller
  bool is_written_in_bands = true;  ///< if not, its writer holds the whole raster in memory
};

RasterFormat png_format();
RasterFormat f32_format();
RasterFormat r16_format();
RasterFormat tif_format();
RasterFormat webp_format();

const std::vector<RasterFormat>& raster_formats();
std::vector<std::string> raster_extensions();

/// By either of its extensions; null if no format has it.
const RasterFormat* find_raster_format(std::string_view extension);

}  // namespace knoll::formats

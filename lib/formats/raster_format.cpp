#include "formats/raster_format.hpp"

namespace knoll::formats {

const std::vector<RasterFormat>& raster_formats() {
  static const std::vector<RasterFormat> all = {png_format(), f32_format(), r16_format(),
                                                tif_format(), webp_format()};
  return all;
}

std::vector<std::string> raster_extensions() {
  std::vector<std::string> extensions;
  for (const RasterFormat& format : raster_formats()) extensions.push_back(format.extension);
  return extensions;
}

const RasterFormat* find_raster_format(std::string_view extension) {
  if (extension.empty()) return nullptr;
  for (const RasterFormat& format : raster_formats()) {
    if (extension == format.extension || extension == format.other_extension) return &format;
  }
  return nullptr;
}

}  // namespace knoll::formats

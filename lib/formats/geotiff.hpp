// Heights as an uncompressed Float32 GeoTIFF (OGC GeoTIFF 1.1) in EPSG:3857, written by libtiff.
#pragma once

#include <memory>
#include <span>

#include "formats/sink.hpp"
#include "grid/grid.hpp"

namespace knoll::formats {

class GeoTiffWriter {
 public:
  /// Each sample of `grid` is the centre of a pixel. The file places its rows in either order.
  GeoTiffWriter(const grid::Grid& grid, bool south_first, Sink sink);
  ~GeoTiffWriter();

  /// The file is complete after the last row.
  void add_row(std::span<const float> heights);

 private:
  class File;
  std::unique_ptr<File> file_;
};

}  // namespace knoll::formats

// A grid of the ground as a file. Tiles, chunks and exports are all made here, so they agree.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "formats/height_code.hpp"
#include "formats/shading.hpp"
#include "formats/sink.hpp"
#include "grid/grid.hpp"
#include "terrain/terrain.hpp"

namespace knoll::formats {

/// png, f32, r16 and tif.
std::vector<std::string> raster_extensions();
std::string raster_content_type(std::string_view extension);

/// Describes encoding, footprint, precision, flat_sea, range and the light. `usual_footprint` is a
/// phrase.
std::vector<params::Param> raster_params(const std::string& usual_footprint);

struct Raster {
  grid::Grid grid;
  std::string extension;
  std::string encoding;  ///< of a png
  double footprint = 0;
  double precision_m = 0;  ///< 0 leaves heights as they are
  bool flat_sea = false;
  std::array<double, 2> range{};
  Light light;
  bool south_first = false;

  /// `settings` was read against raster_params().
  static Raster read(const params::Value& settings, const terrain::Terrain& terrain,
                     const grid::Grid& grid, std::string extension, double usual_footprint);

  /// How whole numbers stand for heights; nothing for floats and pictures.
  std::optional<HeightCode> code() const;
  bool is_picture() const { return extension == "png" && !code(); }
  /// Few enough rows to stay in the CPU's cache, and enough to share the work done for each column.
  int band_rows() const;
  /// In the units of Terrain::cost().
  double cost(const terrain::Terrain& terrain) const;
};

/// Rows in the file's order: heights, or a picture's pixels.
struct Band {
  std::size_t rows = 0;
  std::unique_ptr<std::uint8_t[]> pixels = nullptr;
  std::unique_ptr<float[]> heights = nullptr;
};

/// `first` counts in the file's order.
Band sample_band(const terrain::Terrain& terrain, const Raster& raster, int first, int count);

/// Takes every band in order, and completes the file with the last. The bytes do not depend on how
/// the rows were divided.
using BandWriter = std::function<void(const Band&)>;
BandWriter band_writer(const Raster& raster, Sink sink);

/// The whole file. A picture or a rounded heightmap is compressed harder than band_writer can.
std::string raster_file(const terrain::Terrain& terrain, const Raster& raster);

}  // namespace knoll::formats

#include "formats/raster.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "formats/geotiff.hpp"
#include "formats/png.hpp"

namespace knoll::formats {
namespace {

static_assert(std::endian::native == std::endian::little);

Pixel pixel_of(const Raster& raster) {
  if (const auto code = raster.code()) return static_cast<Pixel>(code->bytes);
  const bool is_gray = raster.encoding == "material" || raster.encoding == "hillshade";
  return is_gray ? Pixel::gray8 : Pixel::rgb;
}

template <class Item>
void reverse_rows(Item* items, std::size_t rows, std::size_t row_size) {
  for (std::size_t row = 0; row < rows / 2; ++row) {
    std::swap_ranges(items + row * row_size, items + (row + 1) * row_size,
                     items + (rows - 1 - row) * row_size);
  }
}

void sample_grid(const terrain::Terrain& terrain, const grid::Grid& grid, double footprint,
                 const terrain::Samples& out) {
  terrain.sample(terrain::Places::grid(grid.column_x(), grid.row_z(), footprint), out);
}

void paint(const terrain::Terrain& terrain, const Raster& raster, const grid::Grid& grid,
           std::span<std::uint8_t> pixels) {
  if (raster.encoding == "material") {
    return sample_grid(terrain, grid, raster.footprint, {.materials = pixels});
  }
  const Picture picture = raster.encoding == "hillshade" ? Picture::hillshade
                          : raster.encoding == "normal"  ? Picture::normal
                                                         : Picture::relief;
  const grid::Grid wider = grid.grown(1);
  std::ranges::copy(shade(terrain, picture, wider.column_x(), wider.row_z(), grid.spacing,
                          raster.footprint, raster.light),
                    pixels.begin());
}

BandWriter png_bands(const Raster& raster, Sink sink) {
  const std::size_t columns = raster.grid.columns;
  const std::size_t row_bytes = columns * bytes_of(pixel_of(raster));
  auto png =
      std::make_shared<PngWriter>(columns, raster.grid.rows, pixel_of(raster), std::move(sink));
  return [png, columns, row_bytes, code = raster.code()](const Band& band) {
    for (std::size_t row = 0; row < band.rows; ++row) {
      if (code) {
        pack_heights({&band.heights[row * columns], columns}, *code, png->row());
      } else {
        std::memcpy(png->row(), &band.pixels[row * row_bytes], row_bytes);
      }
      png->add_row();
    }
  };
}

BandWriter tif_bands(const Raster& raster, Sink sink) {
  const std::size_t columns = raster.grid.columns;
  auto tif = std::make_shared<GeoTiffWriter>(raster.grid, raster.south_first, std::move(sink));
  return [tif, columns](const Band& band) {
    for (std::size_t row = 0; row < band.rows; ++row) {
      tif->add_row({&band.heights[row * columns], columns});
    }
  };
}

/// f32 and r16: no header, least significant byte first.
BandWriter raw_bands(const Raster& raster, Sink sink) {
  return [columns = raster.grid.columns, code = raster.code(), sink = std::move(sink),
          written = std::uint64_t{0}](const Band& band) mutable {
    const std::span<const float> heights(band.heights.get(), band.rows * columns);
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

std::string compact_png(const terrain::Terrain& terrain, const Raster& raster) {
  const grid::Grid& grid = raster.grid;
  const std::size_t bytes = grid.size() * bytes_of(pixel_of(raster));
  Band band = sample_band(terrain, raster, 0, grid.rows);
  if (const auto code = raster.code()) {
    band.pixels = std::make_unique_for_overwrite<std::uint8_t[]>(bytes);
    pack_heights({band.heights.get(), grid.size()}, *code, band.pixels.get());
  }
  return picture_png({band.pixels.get(), bytes}, grid.columns, pixel_of(raster));
}

}  // namespace

std::vector<std::string> raster_extensions() { return {"png", "f32", "r16", "tif"}; }

std::string raster_content_type(std::string_view extension) {
  if (extension == "png") return "image/png";
  return extension == "tif" ? "image/tiff" : "application/octet-stream";
}

std::vector<params::Param> raster_params(const std::string& usual_footprint) {
  return params::joined(
      {params::choice(
           "encoding",
           {"terrarium", "mapbox", "gray16", "gray8", "hillshade", "relief", "normal", "material"},
           "What a PNG's pixels hold: heights (the first four) or a picture.")
           .otherwise("terrarium"),
       params::number(
           "footprint", 0, grid::max_reach_m,
           "The finest detail wanted; 0 keeps every octave. By default, " + usual_footprint + ".")
           .in("m"),
       params::number("precision", 0, 10000,
                      "Rounds heights to multiples of this, for smaller files; 0 is off.")
           .in("m")
           .otherwise("0"),
       params::flag("flat_sea", "Gives the water's surface in place of the sea floor."),
       params::numbers("range", 2, -grid::max_reach_m, grid::max_reach_m,
                       "The heights that gray16, gray8 and r16 span. By default, the world's.")
           .in("m")
           .ascending()},
      shading_params());
}

Raster Raster::read(const params::Value& settings, const terrain::Terrain& terrain,
                    const grid::Grid& grid, std::string extension, double usual_footprint) {
  const params::Value& footprint = settings["footprint"];
  const params::Value& range = settings["range"];
  return {.grid = grid,
          .extension = std::move(extension),
          .encoding = settings["encoding"].text,
          .footprint = footprint.present ? footprint.number() : usual_footprint,
          .precision_m = settings["precision"].number(),
          .flat_sea = settings["flat_sea"].flag(),
          .range = range.present ? std::array{range.numbers[0], range.numbers[1]} : terrain.range(),
          .light = light_of(settings)};
}

std::optional<HeightCode> Raster::code() const {
  if (extension == "r16") return HeightCode::gray16(range);
  if (extension != "png") return std::nullopt;
  if (encoding == "terrarium") return HeightCode::terrarium();
  if (encoding == "mapbox") return HeightCode::mapbox();
  if (encoding == "gray16") return HeightCode::gray16(range);
  if (encoding == "gray8") return HeightCode::gray8(range);
  return std::nullopt;
}

int Raster::band_rows() const { return std::max(32, 257 * 257 / grid.columns); }

double Raster::cost(const terrain::Terrain& terrain) const {
  const bool has_materials = is_picture() && (encoding == "relief" || encoding == "material");
  const double encoding_cost = is_picture() || precision_m > 0 ? 20 : 2;
  return (terrain.cost(has_materials) + encoding_cost) * static_cast<double>(grid.size());
}

Band sample_band(const terrain::Terrain& terrain, const Raster& raster, int first, int count) {
  const grid::Grid grid =
      raster.grid.band(raster.south_first ? raster.grid.rows - first - count : first, count);
  Band band{static_cast<std::size_t>(count)};
  if (raster.is_picture()) {
    const std::size_t row_bytes = grid.columns * bytes_of(pixel_of(raster));
    band.pixels = std::make_unique_for_overwrite<std::uint8_t[]>(band.rows * row_bytes);
    paint(terrain, raster, grid, {band.pixels.get(), band.rows * row_bytes});
    if (raster.south_first) reverse_rows(band.pixels.get(), band.rows, row_bytes);
    return band;
  }
  band.heights = std::make_unique_for_overwrite<float[]>(grid.size());
  const std::span<float> heights(band.heights.get(), grid.size());
  sample_grid(terrain, grid, raster.footprint, {.heights = heights});
  if (raster.flat_sea) {
    const auto sea_level = static_cast<float>(terrain.sea_level());
    for (float& height : heights) height = std::max(height, sea_level);
  }
  if (raster.precision_m > 0) round_heights(heights, raster.precision_m);
  if (raster.south_first) reverse_rows(heights.data(), band.rows, grid.columns);
  return band;
}

BandWriter band_writer(const Raster& raster, Sink sink) {
  if (raster.extension == "png") return png_bands(raster, std::move(sink));
  if (raster.extension == "tif") return tif_bands(raster, std::move(sink));
  return raw_bands(raster, std::move(sink));
}

std::string raster_file(const terrain::Terrain& terrain, const Raster& raster) {
  const grid::Grid& grid = raster.grid;
  const bool is_png = raster.extension == "png";
  if (raster.is_picture() || (is_png && raster.precision_m > 0))
    return compact_png(terrain, raster);
  std::string file;
  // A PNG of one band gets the room it needs at once; anything else would grow by copying.
  if (!is_png || grid.rows > raster.band_rows()) {
    const std::size_t headers = is_png || raster.extension == "tif" ? 2048 : 0;
    file.reserve(grid.size() * (raster.code() ? raster.code()->bytes : sizeof(float)) + headers);
  }
  const BandWriter write = band_writer(raster, sink_into(file));
  for (int first = 0; first < grid.rows; first += raster.band_rows()) {
    write(sample_band(terrain, raster, first, std::min(raster.band_rows(), grid.rows - first)));
  }
  return file;
}

}  // namespace knoll::formats

#include "formats/raster.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "params/fault.hpp"
#include "terrain/eval/crew.hpp"

namespace knoll::formats {
namespace {

using params::InputError;
using Kind = terrain::NamedField::Kind;
using Holds = RasterFormat::Holds;

/// In the order of Encoding.
const std::vector<std::string>& encoding_names() {
  static const std::vector<std::string> names = {"terrarium", "mapbox", "gray16", "gray8",
                                                 "hillshade", "relief", "normal", "material",
                                                 "color",     "splat"};
  return names;
}

Encoding encoding_of(const params::Value& name) {
  if (!name.present) return Encoding::gray16;
  return static_cast<Encoding>(std::ranges::find(encoding_names(), name.text) -
                               encoding_names().begin());
}

/// Any format can hold material indices, but only pixels can hold the other pictures.
terrain::NamedField field_of(const params::Value& settings, const terrain::Terrain& terrain,
                             const RasterFormat* format) {
  const Encoding encoding = encoding_of(settings["encoding"]);
  terrain::NamedField field = terrain.field(settings["field"].text);
  if (!is_picture(encoding)) return field;
  const bool is_material = encoding == Encoding::material;
  const std::string& picture = settings["encoding"].text;
  if (field.kind != Kind::height && !(is_material && field.kind == Kind::material)) {
    throw InputError("field", fmt::format("cannot go with the picture {}; use the encoding "
                                          "terrarium, mapbox, gray16 or gray8",
                                          picture));
  }
  if (format == nullptr || format->holds == Holds::pixels) return field;
  if (is_material) return terrain.field("material");
  throw InputError("encoding",
                   fmt::format("{} is a picture, which a .{} file cannot hold; ask for .png",
                               picture, format->extension));
}

std::array<double, 2> usual_range(const Raster& raster, const terrain::Terrain& terrain) {
  const terrain::NamedField& field = raster.field;
  if (field.is_whole()) {
    const bool is_one_byte = raster.has_pixels() && raster.encoding == Encoding::gray8;
    return {0, is_one_byte ? 255.0 : 65535.0};
  }
  if (field.kind != Kind::depth && field.kind != Kind::above_water) return field.usual_range;
  const auto [floor, ceiling] = terrain.range();
  return {0, std::max(ceiling, terrain.sea_level()) - floor};
}

/// Pictures and rounded values repeat, and so repay a search for matches.
bool is_compact(const Raster& raster) {
  return raster.format->compact_file != nullptr && (raster.is_picture() || raster.precision_m > 0);
}

template <class Item>
void reverse_rows(Item* items, std::size_t rows, std::size_t row_size) {
  for (std::size_t row = 0; row < rows / 2; ++row) {
    std::swap_ranges(items + row * row_size, items + (row + 1) * row_size,
                     items + (rows - 1 - row) * row_size);
  }
}

void sample_grid(const terrain::Terrain& terrain, const grid::Grid& grid, double footprint,
                 const terrain::Samples& out, const terrain::Call& call) {
  terrain.sample(terrain::Places::grid(grid.column_x(), grid.row_z(), footprint), out, call);
}

void paint(const terrain::Terrain& terrain, const Raster& raster, const grid::Grid& grid,
           std::span<std::uint8_t> pixels, const terrain::Call& call) {
  if (raster.encoding == Encoding::splat) {
    return paint_splat(terrain, grid, raster.footprint, raster.channels, raster.stitch, pixels,
                       call);
  }
  if (raster.encoding == Encoding::material) {
    sample_grid(terrain, grid, raster.footprint, {.materials = pixels}, call);
    return raster.stitch.apply(grid, pixels, grid::nearest_of<std::uint8_t>);
  }
  if (raster.encoding == Encoding::color) {
    std::vector<params::Color> colors(grid.size());
    sample_grid(terrain, grid, raster.footprint, {.colors = colors}, call);
    raster.stitch.apply(grid, std::span(colors), grid::blend_of_colors);
    std::memcpy(pixels.data(), colors.data(), pixels.size());
    return;
  }
  const Picture picture = raster.encoding == Encoding::hillshade ? Picture::hillshade
                          : raster.encoding == Encoding::normal  ? Picture::normal
                                                                 : Picture::relief;
  const grid::Grid wider = grid.grown(1);
  std::ranges::copy(shade(terrain, picture, wider.column_x(), wider.row_z(), grid.spacing,
                          raster.footprint, raster.light, call),
                    pixels.begin());
}

}  // namespace

std::vector<params::Param> raster_params(const std::string& usual_footprint) {
  return params::joined(
      {params::text("field", 80, "What is sampled: " + terrain::field_names() + ".")
           .otherwise("height"),
       params::choice(
           "encoding", encoding_names(),
           "What an image's pixels hold: the field's values (the first four) or a picture.")
           .otherwise("terrarium"),
       splat_materials_param(),
       params::number(
           "footprint", 0, grid::max_reach_m,
           "The finest detail wanted; 0 keeps every octave. By default, " + usual_footprint + ".")
           .in("m"),
       params::number("precision", 0, 10000,
                      "Rounds values to multiples of this, for smaller files; 0 is off.")
           .in("m")
           .otherwise("0"),
       params::flag("flat_sea",
                    "Gives the water's surface in place of the bed of the sea, a lake or a river."),
       params::numbers("range", 2, -grid::max_reach_m, grid::max_reach_m,
                       "The values that gray16, gray8 and r16 span. By default, the world's range "
                       "for heights, and a span that suits any other field.")
           .in("m")
           .ascending(),
       params::integer("quality", 1, 100, "How much detail a WebP picture keeps.").otherwise("80")},
      shading_params());
}

terrain::Extent extent_of(const terrain::Terrain& terrain, const grid::Grid& grid,
                          double footprint) {
  return terrain.extent({grid.x(0), grid.z(0), grid.x(grid.columns - 1), grid.z(grid.rows - 1)},
                        static_cast<double>(grid.size()), footprint, true);
}

Raster Raster::read(const params::Value& settings, const terrain::Terrain& terrain,
                    const grid::Grid& grid, const RasterFormat* format, double usual_footprint) {
  const params::Value& footprint = settings["footprint"];
  const params::Value& range = settings["range"];
  Raster raster{.grid = grid,
                .format = format,
                .field = field_of(settings, terrain, format),
                .encoding = encoding_of(settings["encoding"]),
                .footprint = footprint.present ? footprint.number() : usual_footprint,
                .precision_m = settings["precision"].number(),
                .flat_sea = settings["flat_sea"].flag(),
                .light = light_of(settings),
                .quality = static_cast<int>(settings["quality"].integer())};
  raster.range =
      range.present ? std::array{range.numbers[0], range.numbers[1]} : usual_range(raster, terrain);
  if (raster.flat_sea && !raster.field.is_height()) {
    throw InputError("flat_sea",
                     "is for heights, and the field is " + params::quote(raster.field.name));
  }
  if (raster.precision_m > 0 && terrain.field(settings["field"].text).is_whole()) {
    throw InputError("precision", fmt::format("would garble the field {}, whose values are codes",
                                              raster.field.name));
  }
  if (raster.flat_sea && !raster.is_picture()) raster.field = terrain.field("surface");
  if (raster.encoding == Encoding::splat) {
    raster.channels = splat_channels(settings["materials"], terrain);
  } else if (settings["materials"].given) {
    throw InputError("materials", "is for the encoding splat");
  }
  if (format == nullptr) return raster;
  if (raster.encoding == Encoding::gray16 && !format->holds_gray16) {
    throw InputError(
        "encoding",
        fmt::format("gray16 has more bits than a .{} file holds; use terrarium, or ask for .png",
                    format->extension));
  }
  if (settings["quality"].given && !raster.is_lossy()) {
    throw InputError("quality",
                     "is for hillshade, relief, normal and color as WebP; all else is lossless");
  }
  return raster;
}

std::optional<HeightCode> Raster::code() const {
  if (format == nullptr || format->holds == Holds::floats || is_picture()) return std::nullopt;
  if (format->holds == Holds::gray16 || encoding == Encoding::gray16)
    return HeightCode::gray16(range);
  if (encoding == Encoding::gray8) return HeightCode::gray8(range);
  return encoding == Encoding::mapbox ? HeightCode::mapbox() : HeightCode::terrarium();
}

Pixel Raster::pixel() const {
  if (const auto coded = code()) return static_cast<Pixel>(coded->bytes);
  if (encoding == Encoding::splat) return Pixel::rgba;
  const bool is_gray = encoding == Encoding::material || encoding == Encoding::hillshade;
  return is_gray ? Pixel::gray8 : Pixel::rgb;
}

int Raster::band_rows() const {
  return stitch.is_used() ? grid.rows : std::max(32, 257 * 257 / grid.columns);
}

terrain::Cost Raster::cost(const terrain::Terrain& terrain) const {
  terrain::Wanted wanted{.materials =
                             is_picture() && (encoding == Encoding::relief || !is_shaded())};
  if (field.kind != Kind::height && !is_picture()) wanted.fields = {field};
  if (is_picture() && encoding == Encoding::relief && terrain.has_rivers()) {
    wanted.fields = {terrain.field("water"), terrain.field("depth")};
  }
  double each = (is_shaded() ? 2 : 0) + (precision_m > 0 ? 1 : 0);
  if (encoding == Encoding::splat) each += static_cast<double>(terrain.materials().size());
  if (format != nullptr) {
    each += is_compact(*this) ? format->compact_cost * bytes_of(pixel()) / 3 : format->cost;
  }
  return terrain.cost(extent_of(terrain, is_shaded() ? grid.grown(1) : grid, footprint), wanted) +
         each * static_cast<double>(grid.size());
}

Band sample_band(const terrain::Terrain& terrain, const Raster& raster, int first, int count,
                 const terrain::Call& call) {
  const grid::Grid grid =
      raster.grid.band(raster.south_first ? raster.grid.rows - first - count : first, count);
  Band band{static_cast<std::size_t>(count)};
  if (raster.is_picture()) {
    const std::size_t row_bytes = grid.columns * bytes_of(raster.pixel());
    band.pixels = std::make_unique_for_overwrite<std::uint8_t[]>(band.rows * row_bytes);
    paint(terrain, raster, grid, {band.pixels.get(), band.rows * row_bytes}, call);
    if (raster.south_first) reverse_rows(band.pixels.get(), band.rows, row_bytes);
    return band;
  }
  band.values = std::make_unique_for_overwrite<float[]>(grid.size());
  const std::span<float> values(band.values.get(), grid.size());
  if (raster.field.kind == Kind::height) {
    sample_grid(terrain, grid, raster.footprint, {.heights = values}, call);
  } else {
    const terrain::FieldSamples wanted{raster.field, values};
    sample_grid(terrain, grid, raster.footprint, {.fields = {&wanted, 1}}, call);
  }
  raster.stitch.apply(grid, values,
                      raster.field.is_whole() ? grid::nearest_of<float> : grid::blend_of);
  if (raster.precision_m > 0) round_heights(values, raster.precision_m);
  if (raster.south_first) reverse_rows(values.data(), band.rows, grid.columns);
  return band;
}

std::string raster_file(const terrain::Terrain& terrain, const Raster& raster,
                        const terrain::Call& call,
                        const std::function<void(const Band&, int first)>& inspect) {
  const grid::Grid& grid = raster.grid;
  const auto band_from = [&](int first, int count) {
    Band band = sample_band(terrain, raster, first, std::min(count, grid.rows - first), call);
    if (inspect) inspect(band, first);
    return band;
  };
  if (is_compact(raster)) {
    Band whole = band_from(0, grid.rows);
    call.check();
    return raster.format->compact_file(raster, std::move(whole));
  }
  std::string file;
  // Pixels in one band get the room they need at once; anything else would grow by copying.
  if (!raster.has_pixels() || grid.rows > raster.band_rows()) {
    const bool has_header = raster.format->content_type.starts_with("image/");
    const auto code = raster.code();
    file.reserve(grid.size() * (code ? code->bytes : sizeof(float)) + (has_header ? 2048 : 0));
  }
  const BandWriter write = raster.format->band_writer(raster, sink_into(file));
  Band band = band_from(0, raster.band_rows());
  for (int first = raster.band_rows(); first < grid.rows; first += raster.band_rows()) {
    Band next;
    terrain::side_by_side(
        call, [&] { next = band_from(first, raster.band_rows()); }, [&] { write(band); });
    band = std::move(next);
  }
  write(band);
  return file;
}

}  // namespace knoll::formats

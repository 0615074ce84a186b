#include "rasters/raster.hpp"

#include <algorithm>
#include <cmath>

#include "params/text.hpp"
#include "rasters/image.hpp"
#include "rasters/terraces.hpp"
#include "rasters/voids.hpp"

namespace knoll::rasters {
namespace {

/// Files often mark no data with a huge number, and do not say so.
constexpr float largest_sample = 1e9F;

Image decode(const Source& source, const std::string& file_name) {
  const std::string meaning = meaning_of_name(file_name);
  if (!meaning.empty()) return read_headerless(source, meaning);
  std::string start(4, '\0');
  if (!source.read(0, start.data(), start.size())) refuse_as_cut_short();
  const bool is_png = start == "\x89PNG";
  if (!is_png && !start.starts_with("II") && !start.starts_with("MM")) {
    refuse(
        "is not a GeoTIFF or PNG, and is not named .hgt, .r16, .raw or .f32; unpack it if it is an "
        "archive, or convert it with: gdal_translate IN OUT.tif");
  }
  if (source.reading.columns > 0 || source.reading.is_big_endian) {
    refuse("has a header, so leave out `size` and `big_endian`");
  }
  return is_png ? read_png(source) : read_tiff(source);
}

/// A map of the whole Earth often repeats its first column at the end.
void drop_repeated_columns(const Georeference& place, Grid& grid) {
  const double round = std::floor(place.columns_round() + 0.5);
  if (round < 1 || round >= grid.columns || !place.closes(static_cast<int>(round))) return;
  // On a plane, a Mercator raster of any width is so much ground.
  if (place.system != Georeference::System::degrees) return;
  const int columns = static_cast<int>(round);
  for (int row = 1; row < grid.rows; ++row) {
    std::copy(grid.row(row), grid.row(row) + columns,
              &grid.values[static_cast<std::size_t>(row) * columns]);
  }
  grid.columns = columns;
  grid.values.resize(static_cast<std::size_t>(grid.rows) * columns);
}

/// Marks all that stands for no data as not a number, and returns how many there are.
std::size_t mark_voids(Image& image) {
  std::size_t voids = 0;
  for (std::size_t k = 0; k < image.samples.values.size(); ++k) {
    float& value = image.samples.values[k];
    const bool is_clear = !image.alpha.empty() && image.alpha.values[k] == 0;
    if (std::abs(value) <= largest_sample && !is_clear) continue;
    value = NAN;
    ++voids;
  }
  return voids;
}

}  // namespace

std::string meaning_of_name(const std::string& file_name) {
  std::string name = file_name;
  std::ranges::transform(name, name.begin(), params::lower_case);
  if (name.ends_with(".hgt")) return name.substr(0, 7) + ".hgt";
  if (name.ends_with(".r16") || name.ends_with(".raw")) return ".r16";
  return name.ends_with(".f32") ? ".f32" : "";
}

Raster::Raster(std::istream& bytes, const std::string& file_name, const Reading& reading,
               std::size_t max_bytes) {
  const std::streamoff size = bytes.seekg(0, std::ios::end).tellg();
  if (size <= 0) refuse("is empty");
  Image image = decode({bytes, static_cast<std::uint64_t>(size), reading, max_bytes}, file_name);
  white = image.white;
  georeference = image.georeference;
  placing_fault = image.placing_fault;
  if (georeference) {
    drop_repeated_columns(*georeference, image.samples);
    drop_repeated_columns(*georeference, image.alpha);
  }
  Grid& samples = image.samples;
  const std::size_t voids = mark_voids(image);
  if (voids == samples.values.size()) refuse("has no data in any sample");
  if (std::ranges::all_of(image.alpha.values, [](float a) { return a == 0 || a == 1; })) {
    image.alpha = {};
  }
  const int planes = 1 + (voids > 0 ? 1 : 0) + (image.alpha.empty() ? 0 : 1);
  check_size(samples.columns, samples.rows, planes, max_bytes);

  if (white == 255 && !georeference) smooth_terraces(samples);
  if (voids > 0) border = Pyramid(border_distances(samples, georeference));
  if (!image.alpha.empty()) alpha = Pyramid(std::move(image.alpha));
  values = Pyramid(std::move(samples));
}

Pyramid Raster::border_at(const Georeference& place) const {
  Grid samples = border.finest();
  for (float& distance : samples.values) distance = distance < 0 ? NAN : 0;
  return Pyramid(border_distances(samples, place));
}

}  // namespace knoll::rasters

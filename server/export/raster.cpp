// One raster in one file, with what an importer needs to know of it.
#include "formats/raster.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "server/export/engines.hpp"
#include "server/export/export.hpp"
#include "server/export/flags.hpp"
#include "server/export/progress.hpp"
#include "server/export/raster_bands.hpp"
#include "server/export/raster_grid.hpp"

namespace knoll::server {
namespace {

using params::InputError;
using params::Value;

/// Anything else, such as a map of materials, only takes an engine's size.
bool is_heightmap(const Value& flags, const terrain::Terrain& terrain) {
  const std::string& encoding = flags["encoding"].text;
  const bool is_coded = !flags["encoding"].given || encoding.starts_with("gray") ||
                        encoding == "terrarium" || encoding == "mapbox";
  return is_coded && terrain.field(flags["field"].text).is_height();
}

const formats::RasterFormat& read_format(const std::filesystem::path& output,
                                         const Engine* importer) {
  const formats::RasterFormat* format = formats::find_raster_format(extension_of(output));
  const auto allowed = importer != nullptr ? importer->extensions : single_raster_extensions();
  if (format != nullptr && std::ranges::count(allowed, format->extension) > 0) return *format;
  throw InputError("output", fmt::format("must end in .{} for {}", fmt::join(allowed, " or ."),
                                         importer != nullptr ? importer->name : "a raster"));
}

formats::Raster read_raster(const Value& flags, const terrain::Terrain& terrain,
                            const formats::RasterFormat& format, const Engine* engine) {
  const grid::Grid grid = read_raster_grid(flags, terrain.surface(), engine);
  auto raster = formats::Raster::read(flags, terrain, grid, &format, 0);
  const bool is_gray16 = raster.encoding == formats::Encoding::gray16;
  if (!raster.has_pixels() && !is_gray16) throw InputError("encoding", "is for a .png file");
  if (fits_range(flags) && raster.code().value_or(formats::HeightCode::terrarium()).bytes > 2) {
    throw InputError("range", "can be fit only for gray16, gray8 and .r16, which have one");
  }
  raster.south_first = flags["flip"].flag();
  if (engine == nullptr) return raster;
  if (is_heightmap(flags, terrain) && !is_gray16)
    throw InputError("encoding", "must be gray16 for an engine's heights");
  if (raster.south_first)
    throw InputError("flip", "cannot go with --engine, which orders the rows");
  raster.south_first = engine->south_first && !format.content_type.starts_with("image/");
  return raster;
}

void report(const formats::Raster& raster, const Heightmap& map, const Clipping& clipping) {
  fmt::print("  north-west sample at x {}, z {}; {:.9g} m between samples; {} row first\n",
             raster.grid.x(0), raster.grid.z(0), map.spacing_m,
             raster.south_first ? "south" : "north");
  if (raster.is_picture()) return;
  const bool is_height = raster.field.is_height();
  const char* unit = is_height ? " m" : "";
  fmt::print("  {} from {:.2f} to {:.2f}{}", is_height ? "heights" : raster.field.name,
             clipping.extremes()[0], clipping.extremes()[1], unit);
  if (const auto code = raster.code(); code && code->bytes < 3) {
    fmt::print("; the codes span {} to {}{}{}", map.range[0], map.range[1], unit,
               clipping.has_clipped_codes() ? ", so some are clipped" : "");
  }
  fmt::print("\n");
}

/// Heights that use few of the codes show as terraces.
void warn_of_terraces(const formats::Raster& raster, const Clipping& clipping) {
  constexpr double least_share = 1.0 / 8;
  constexpr double unseen_step_m = 0.01;
  const auto code = raster.code();
  const double relief_m = clipping.extremes()[1] - clipping.extremes()[0];
  if (!code || code->bytes > 2 || !raster.field.is_height() || relief_m == 0) return;
  const double step_m = 1 / code->steps_per_m;
  if (relief_m >= least_share * (raster.range[1] - raster.range[0]) || step_m <= unseen_step_m)
    return;
  warn(fmt::format(
      "the {:.4g} m of relief take only {:.0f} levels, {:.2g} m apart; --range fit uses them all",
      relief_m, relief_m / step_m + 1, step_m));
}

/// Unlike a server, an export has no budget that would refuse such a raster.
void warn_of_needless_rivers(const terrain::Terrain& terrain, const formats::Raster& raster) {
  constexpr double about_a_second = 4e8;
  if (!terrain.has_rivers()) return;
  formats::Raster matched = raster;
  matched.footprint = raster.grid.spacing;
  const double cost = raster.cost(terrain).cold();
  const double times = cost / matched.cost(terrain).cold();
  if (times < 10 || cost < about_a_second) return;
  warn(
      fmt::format("the finest rivers will be made under every sample, which is slow; "
                  "--footprint {} would be about {:.0f} times as quick",
                  matched.footprint, times));
}

}  // namespace

std::vector<std::string> single_raster_extensions() {
  std::vector<std::string> extensions;
  for (const formats::RasterFormat& format : formats::raster_formats()) {
    if (format.is_written_in_bands) extensions.push_back(format.extension);
  }
  return extensions;
}

void export_raster(const Value& flags, const world::World& world, int threads) {
  const terrain::Terrain& terrain = world.terrain();
  const Engine* engine = chosen_engine(flags["engine"]);
  const Engine* importer = is_heightmap(flags, terrain) ? engine : nullptr;
  std::filesystem::path output = flags["output"].text;
  if (engine != nullptr && output.has_filename() && !output.has_extension()) {
    output.replace_extension(importer != nullptr ? importer->extensions.front() : "png");
  }
  formats::Raster raster = read_raster(flags, terrain, read_format(output, importer), engine);

  const bool force = flags["force"].flag();
  check_replaceable(output, force);
  warn_of_needless_rivers(terrain, raster);
  const PartialFile partial(output);
  if (fits_range(flags)) raster.range = fitted_range(terrain, raster, threads);
  Clipping clipping(terrain, raster);
  std::string time;
  try {
    partial.file().truncate();
    time = write_raster(terrain, raster, partial.file(), threads, &clipping);
    partial.finish(force);
  } catch (const std::exception&) {
    partial.discard();
    throw;
  }

  const Heightmap map(raster, terrain);
  fmt::print("{}: {} x {} samples, {} in {}\n", output.string(), map.samples, map.rows,
             size_text(std::filesystem::file_size(output)), time);
  report(raster, map, clipping);
  report_resizing(flags, raster.grid, engine);
  if (importer != nullptr) importer->import_settings(map).print();
  if (importer != nullptr && importer->name == "unity" && extension_of(output) != "raw") {
    warn("Unity's Import Raw lists only files that end in .raw");
  }
  clipping.print_warnings();
  if (!fits_range(flags)) warn_of_terraces(raster, clipping);
}

}  // namespace knoll::server

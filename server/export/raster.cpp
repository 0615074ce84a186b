#include "formats/raster.hpp"

#include <fmt/format.h>

#include <algorithm>

#include <fmt/ranges.h>
#include "server/export/clipping.hpp"
#include "server/export/engines.hpp"
#include "server/export/export.hpp"
#include "server/export/output_file.hpp"
#include "server/export/progress.hpp"
#include "server/export/raster_grid.hpp"
#include "server/export/workers.hpp"

namespace knoll::server {
namespace {

using params::InputError;
using params::Value;

const Engine* chosen_engine(const Value& flag) {
  return flag.given ? &*std::ranges::find(engines(), flag.text, &Engine::name) : nullptr;
}

const formats::RasterFormat& read_format(const std::filesystem::path& output,
                                         const Engine* engine) {
  const formats::RasterFormat* format = formats::find_raster_format(extension_of(output));
  const auto allowed = engine != nullptr ? engine->extensions : single_raster_extensions();
  if (format != nullptr && std::ranges::count(allowed, format->extension) > 0) return *format;
  throw InputError("output", fmt::format("must end in .{} for {}", fmt::join(allowed, " or ."),
                                         engine != nullptr ? engine->name : "a raster"));
}

formats::Raster read_raster(const Value& flags, const terrain::Terrain& terrain,
                            const formats::RasterFormat& format, const Engine* engine) {
  const grid::Grid grid = read_raster_grid(flags, terrain.surface(), engine);
  auto raster = formats::Raster::read(flags, terrain, grid, &format, 0);
  const bool is_gray16 = raster.encoding == formats::Encoding::gray16;
  if (!raster.has_pixels() && !is_gray16) {
    throw InputError("encoding", "is for a .png file");
  }
  raster.south_first = flags["flip"].flag();
  if (engine == nullptr) return raster;
  if (!raster.field.is_height())
    throw InputError("field", "must be height or surface with --engine");
  if (!is_gray16) throw InputError("encoding", "must be gray16 with --engine");
  if (raster.south_first)
    throw InputError("flip", "cannot go with --engine, which orders the rows");
  raster.south_first = engine->south_first;
  return raster;
}

/// Returns the time that it took, as text.
std::string write_bands(const terrain::Terrain& terrain, const formats::Raster& raster,
                        const Descriptor& file, int threads, Clipping& clipping) {
  const int band_rows = raster.band_rows();
  const formats::BandWriter write = raster.format->band_writer(
      raster, [&](std::uint64_t at, std::string_view bytes) { file.write_at(at, bytes); });
  Progress progress(raster.grid.rows, "rows");
  Workers workers(threads);
  workers.run((raster.grid.rows + band_rows - 1) / band_rows,
              [&](std::uint64_t index, const terrain::Call& call) {
                const int first = static_cast<int>(index) * band_rows;
                const int count = std::min(band_rows, raster.grid.rows - first);
                const formats::Band band = sample_band(terrain, raster, first, count, call);
                clipping.add(raster, band, first, call);
                workers.in_turn(index, [&] { write(band); });
                if (index % 8 == 0) file.start_sync();
                progress.add_done(count);
              });
  return progress.elapsed_text();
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

}  // namespace

std::vector<std::string> single_raster_extensions() {
  std::vector<std::string> extensions;
  for (const formats::RasterFormat& format : formats::raster_formats()) {
    if (format.is_written_in_bands) extensions.push_back(format.extension);
  }
  return extensions;
}

void export_raster(const Value& flags, const world::World& world, int threads) {
  const Engine* engine = chosen_engine(flags["engine"]);
  std::filesystem::path output = flags["output"].text;
  if (engine != nullptr && output.has_filename() && !output.has_extension()) {
    output.replace_extension(engine->extensions.front());
  }
  const terrain::Terrain& terrain = world.terrain();
  const formats::Raster raster = read_raster(flags, terrain, read_format(output, engine), engine);

  const bool force = flags["force"].flag();
  check_replaceable(output, force);
  const PartialFile partial(output);
  Clipping clipping(terrain, raster);
  std::string time;
  try {
    partial.file().truncate();
    time = write_bands(terrain, raster, partial.file(), threads, clipping);
    partial.finish(force);
  } catch (const std::exception&) {
    partial.discard();
    throw;
  }

  const grid::Grid& grid = raster.grid;
  const Heightmap map{raster.format->extension, grid.columns, grid.rows,
                      grid.spacing * terrain.ground_scale(grid.middle_z()), raster.range};
  fmt::print("{}: {} x {} samples, {} in {}\n", output.string(), grid.columns, grid.rows,
             size_text(std::filesystem::file_size(output)), time);
  report(raster, map, clipping);
  if (engine != nullptr) fmt::print("{}", engine->import_settings(map));
  clipping.print_warnings();
}

}  // namespace knoll::server

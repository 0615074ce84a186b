#include "formats/raster.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <limits>

#include "server/export/engines.hpp"
#include "server/export/export.hpp"
#include "server/export/output_file.hpp"
#include "server/export/progress.hpp"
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
  const auto& allowed = engine != nullptr ? engine->extensions : formats::raster_extensions();
  if (format != nullptr && std::ranges::count(allowed, format->extension) > 0) return *format;
  throw InputError("output", fmt::format("must end in .{} for {}", fmt::join(allowed, " or ."),
                                         engine != nullptr ? engine->name : "a raster"));
}

formats::Raster read_raster(const Value& flags, const terrain::Terrain& terrain,
                            const formats::RasterFormat& format, const Engine* engine) {
  const int wanted = static_cast<int>(flags["samples"].integer());
  const std::vector<double>& origin = flags["origin"].numbers;
  const grid::Grid grid =
      grid::raster(origin[0], origin[1], engine != nullptr ? engine->size_near(wanted) : wanted,
                   flags["spacing"].number());
  if (!grid.is_within_reach()) {
    throw InputError("origin", fmt::format("the raster's bounds are {}, but x and z must stay "
                                           "within 1e9 m of 0",
                                           fmt::join(grid.bounds(), ", ")));
  }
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

struct Written {
  float low = std::numeric_limits<float>::max();
  float high = std::numeric_limits<float>::lowest();
  std::string time;
};

Written write_bands(const terrain::Terrain& terrain, const formats::Raster& raster,
                    const Descriptor& file, int threads) {
  const int band_rows = raster.band_rows();
  const formats::BandWriter write = raster.format->band_writer(
      raster, [&](std::uint64_t at, std::string_view bytes) { file.write_at(at, bytes); });
  Written written;
  Progress progress(raster.grid.rows, "rows");
  Workers workers(threads);
  workers.run((raster.grid.rows + band_rows - 1) / band_rows,
              [&](std::uint64_t index, const terrain::Call& call) {
                const int first = static_cast<int>(index) * band_rows;
                const int count = std::min(band_rows, raster.grid.rows - first);
                const formats::Band band = sample_band(terrain, raster, first, count, call);
                Written span;
                for (std::size_t i = 0; band.values && i < band.rows * raster.grid.columns; ++i) {
                  span.low = std::min(span.low, band.values[i]);
                  span.high = std::max(span.high, band.values[i]);
                }
                workers.in_turn(index, [&] {
                  write(band);
                  written.low = std::min(written.low, span.low);
                  written.high = std::max(written.high, span.high);
                });
                if (index % 8 == 0) file.start_sync();
                progress.add_done(count);
              });
  written.time = progress.elapsed_text();
  return written;
}

void report(const formats::Raster& raster, const Heightmap& map, const Written& written) {
  fmt::print("  north-west sample at x {}, z {}; {:.9g} m between samples; {} row first\n",
             raster.grid.x(0), raster.grid.z(0), map.spacing_m,
             raster.south_first ? "south" : "north");
  if (raster.is_picture()) return;
  const bool is_height = raster.field.is_height();
  const char* unit = is_height ? " m" : "";
  fmt::print("  {} from {:.2f} to {:.2f}{}", is_height ? "heights" : raster.field.name, written.low,
             written.high, unit);
  if (const auto code = raster.code(); code && code->bytes < 3) {
    const bool is_clipped = written.low < map.range[0] || written.high > map.range[1];
    fmt::print("; the codes span {} to {}{}{}", map.range[0], map.range[1], unit,
               is_clipped ? ", so some are clipped" : "");
  }
  fmt::print("\n");
}

}  // namespace

void export_raster(const Value& flags, const world::World& world, int threads) {
  const Engine* engine = chosen_engine(flags["engine"]);
  std::filesystem::path output = flags["output"].text;
  if (engine != nullptr && output.has_filename() && !output.has_extension()) {
    output.replace_extension(engine->extensions.front());
  }
  const terrain::Terrain& terrain = world.terrain();
  const formats::Raster raster = read_raster(flags, terrain, read_format(output, engine), engine);

  const PartialFile partial(output, flags["force"].flag());
  Written written;
  try {
    partial.file().truncate();
    written = write_bands(terrain, raster, partial.file(), threads);
    partial.finish();
  } catch (const std::exception&) {
    partial.discard();
    throw;
  }

  const grid::Grid& grid = raster.grid;
  const Heightmap map{raster.format->extension, grid.columns,
                      grid.spacing * terrain.ground_scale(grid.middle_z()), raster.range};
  fmt::print("{}: {} x {} samples, {} in {}\n", output.string(), grid.columns, grid.rows,
             size_text(std::filesystem::file_size(output)), written.time);
  report(raster, map, written);
  if (engine != nullptr) fmt::print("{}", engine->import_settings(map));
}

}  // namespace knoll::server

// knoll export: a pyramid of tiles, or one large raster.
#include "server/export/export.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <csignal>

#include "formats/raster.hpp"
#include "map/vector_tile.hpp"
#include "params/text.hpp"
#include "server/commands/command.hpp"
#include "server/config/config.hpp"
#include "server/config/cpus.hpp"
#include "server/export/engines.hpp"
#include "server/export/flags.hpp"
#include "server/export/output_file.hpp"
#include "server/export/raster_grid.hpp"
#include "server/export/tile_source.hpp"
#include "server/routes/tiles.hpp"

namespace knoll::server {
namespace {

using params::InputError;
using params::Param;
using params::Value;

std::vector<Param> general_flags() {
  std::vector<Param> flags{
      params::text("output", 4096,
                   "A .pmtiles or .mbtiles file or a folder for a pyramid; a .png, .r16, .f32 or "
                   ".tif file for a raster.")
          .required(),
      params::text("world", 60000, "An id or a file. By default, the default world."),
      params::seed("seed", "Replaces the world's seed."),
      params::numbers("bbox", 4, -720, 720,
                      "The part of the map, as west,south,east,north in degrees."),
      params::flag("force", "Deletes an earlier export, in place of adding to it."),
      params::flag("yes", "Goes ahead with a pyramid of over 2 GB or 100,000 tiles."),
      config_file_flag()};
  for (Param& key : config_keys()) {
    const std::array taken = {"threads", "worlds", "region_cache_mb", "max_raster_mb"};
    if (std::ranges::count(taken, key.name) == 0) continue;
    if (key.name == "worlds")
      key.help = "A folder of world files, whose names --world may then take.";
    flags.push_back(std::move(key));
  }
  for (Param& param : formats::raster_params("one pixel in a pyramid and 0 in a raster")) {
    if (param.name == "encoding") {
      param.fallback.reset();
      param.help += " By default, terrarium in a pyramid and gray16 in a raster.";
    }
    if (param.name == "range") {
      param = params::text("range", 100,
                           param.help + " For a raster, `fit` takes the span of its own values.");
    }
    flags.push_back(std::move(param));
  }
  return flags;
}

/// `--range` is taken as text, since it may be a word. This reads it as a tile's URL would.
Value with_range_read(Value flags) {
  Value& range = *std::ranges::find(flags.items, "range", &Value::name);
  if (!range.given) return flags;
  if (params::same_name(range.text, "fit")) {
    range.given = range.present = false;
    range.text = "fit";
    return flags;
  }
  try {
    const params::Setting setting{"range", range.text};
    range = params::read_settings({&setting, 1},
                                  params::object("flags", formats::raster_params(""), ""))["range"];
  } catch (const InputError& error) {
    throw InputError("range", error.faults().front().cause + "; it may also be fit");
  }
  return flags;
}

std::vector<Param> pyramid_flags() {
  Param size = tile_params().front();
  size.help = "Pyramid: pixels along a tile's side.";
  Param interval = map::vector_params().front();
  interval.help = "Pyramid: the height between contours, in place of one that suits each zoom.";
  return {
      params::text("zoom", 16, "Pyramid: its zooms, as in 0-6."),
      std::move(size),
      params::choice("format", tile_formats(), "Pyramid: the tiles' format, if not png."),
      std::move(interval),
      params::flag("site", "Pyramid: writes a whole map, with an index.html, for a static host."),
      params::text("shard", 32, "Pyramid: makes only part I of N, as in 3/8."),
      params::text("public_url", 2048, "Pyramid: where the folder will be served from.")};
}

std::vector<Param> raster_flags() {
  std::vector<std::string> names;
  for (const Engine& engine : engines()) names.push_back(engine.name);
  return {
      params::numbers("origin", 2, -grid::max_reach_m, grid::max_reach_m,
                      "Raster: x,z of the north-west sample, moved to the nearest multiple of "
                      "the spacing.")
          .in("m")
          .otherwise("0,0"),
      params::numbers(
          "samples", 2, 2, most_raster_samples,
          "Raster: samples along a side, or columns,rows. With --bbox, along its longer side.")
          .whole()
          .one_for_all()
          .otherwise("1025"),
      params::number("spacing", grid::min_spacing_m, grid::max_spacing_m,
                     "Raster: the distance between samples.")
          .in("m")
          .otherwise("1"),
      params::flag(
          "kit", "Raster: with --engine, writes a folder of heights, weights, water and objects."),
      params::flag("flip", "Raster: puts the south row first."),
      params::choice("engine", std::move(names),
                     "Raster: picks a size, format and row order that the engine imports, and "
                     "prints the settings.")};
}

bool is_pyramid(const Value& flags) {
  const std::string extension = extension_of(flags["output"].text);
  if (formats::find_raster_format(extension) != nullptr) return false;
  for (const char* other : {"jpg", "jpeg", "exr", "glb", "json", "sqlite", "db", "zip"}) {
    if (extension != other) continue;
    throw InputError("output", fmt::format("must end in .{}, .pmtiles or .mbtiles, or be a folder",
                                           fmt::join(single_raster_extensions(), ", .")));
  }
  if (extension == "pmtiles" || extension == "mbtiles" || flags["zoom"].given ||
      flags["site"].given)
    return true;
  return std::ranges::none_of(raster_flags(), [&](const Param& p) { return flags[p.name].given; });
}

int run_export(const Invocation& invocation) {
  const Value flags = with_range_read(invocation.flags);
  if (flags["output"].text.empty()) throw InputError("output", "must name a file or a folder");
  const bool pyramid = is_pyramid(flags);
  if (pyramid) {
    if (fits_range(flags)) throw InputError("range", "can be fit only for a raster");
    refuse_flags(flags, raster_flags(), "is for a raster: a .png, .r16, .f32 or .tif file");
  } else {
    refuse_flags(flags, pyramid_flags(),
                 "is for a pyramid: a .pmtiles or .mbtiles file or a folder");
  }
  // A file size limit then fails a write, as a full disk does, and does not kill.
  std::signal(SIGXFSZ, SIG_IGN);
  const Config config = load_config(flags);
  const int threads = config.threads > 0 ? config.threads : usable_cpus();
  const LocalClient client(config, flags["world"].text);
  if (flags["site"].flag()) {
    export_site(flags, client, threads);
  } else if (pyramid) {
    export_pyramid(flags, client, threads);
  } else if (flags["kit"].flag()) {
    export_kit(flags, *client.world(flags["seed"].text), threads);
  } else {
    export_raster(flags, *client.world(flags["seed"].text), threads);
  }
  return 0;
}

}  // namespace

Command export_command() {
  return {.name = "export",
          .summary = "Write a pyramid of tiles, or one large heightmap.",
          .flags = params::joined(params::joined(general_flags(), pyramid_flags()), raster_flags()),
          .run = run_export};
}

}  // namespace knoll::server

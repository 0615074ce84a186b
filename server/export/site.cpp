// A whole map for a static host. Each source of the style is a folder of tiles, which resumes and
// can be added to like any other.
#include <fcntl.h>
#include <fmt/format.h>

#include "map/vector_tile.hpp"
#include "server/export/export.hpp"
#include "server/export/flags.hpp"
#include "server/export/output_file.hpp"
#include "server/export/pyramid.hpp"
#include "server/export/site_files.hpp"
#include "server/routes/map_style.hpp"
#include "server/routes/tiles.hpp"
#include "server/web/assets.hpp"

namespace knoll::server {
namespace {

namespace fs = std::filesystem;
using params::InputError;
using params::Value;

void check_flags(const Value& flags) {
  if (site_assets().empty()) throw InputError("site", "needs a build of knoll with the viewer");
  const std::string extension = extension_of(flags["output"].text);
  if (extension == "pmtiles" || extension == "mbtiles") {
    throw InputError("output", "must be a folder with --site");
  }
  if (flags["shard"].given) throw InputError("shard", "cannot go with --site");
  const std::string& format = flags["format"].text;
  if (flags["format"].given && format != "png" && format != "webp") {
    throw InputError("format", "must be png or webp with --site, which adds vector tiles itself");
  }
  std::vector<params::Param> fixed = tile_params();
  std::erase_if(fixed, [](const params::Param& flag) { return flag.name == "precision"; });
  refuse_flags(flags, fixed, "cannot go with --site, whose style decides it");
}

std::unique_ptr<TileSource> tiles_for(StyleSource source, const Value& flags,
                                      const world::World& world) {
  if (source.format == "mvt") return vector_tiles(world, false, source.settings);
  if (source.type == "raster-dem") {
    for (auto& setting : settings_among(flags, tile_params())) source.settings.push_back(setting);
  }
  return raster_tiles(world.terrain(), flags["format"].given ? flags["format"].text : source.format,
                      source.settings);
}

/// Each pyramid says what it holds, which covers earlier exports too.
Json tilejson_of(const fs::path& folder, const StyleSource& source) {
  return read_object(read_whole_file(folder / source.id / "tiles.json").value_or(""));
}

Json style_of(const Pyramids& pyramids, const fs::path& folder,
              const std::vector<StyleSource>& sources) {
  Json located;
  Json tilejson;
  for (const StyleSource& source : sources) {
    tilejson = tilejson_of(folder, source);
    const std::string url = tilejson.at("tiles").at(0);
    Json& json = located[source.id] = source.json();
    json["tiles"] = Json::array({url.starts_with('{') ? source.id + '/' + url : url});
    for (const char* key : {"minzoom", "maxzoom", "bounds"}) json[key] = tilejson.at(key);
  }
  const auto [lon, lat, zoom] = tilejson.at("center").get<std::array<double, 3>>();
  return map_style(pyramids.world(), pyramids.title(), located, {lon, lat, zoom}, {});
}

}  // namespace

void export_site(const Value& flags, const LocalClient& client, int threads) {
  check_flags(flags);
  const Pyramids pyramids(flags, client, threads);
  const std::vector<StyleSource> sources =
      style_sources(pyramids.world(), settings_among(flags, map::vector_params()));
  std::vector<std::unique_ptr<TileSource>> tiles;
  tiles.reserve(sources.size());
  for (const auto& source : sources) tiles.push_back(tiles_for(source, flags, pyramids.world()));
  pyramids.refuse_if_huge(tiles);

  const fs::path folder = flags["output"].text;
  if (fs::exists(folder) && !fs::is_directory(folder)) {
    throw InputError("output", folder.string() + " exists and is no folder");
  }
  fs::create_directories(folder);
  const Descriptor lock(folder, O_RDONLY | O_DIRECTORY);
  if (!lock.try_lock()) {
    throw InputError("output", folder.string() + " is being written by another export");
  }
  SiteFiles files(folder, flags["force"].flag());

  std::string base = flags["public_url"].text;
  if (!base.empty() && !base.ends_with('/')) base += '/';
  const auto destination = [&](std::size_t i) {
    return Destination{folder / sources[i].id, base.empty() ? "" : base + sources[i].id,
                       files.was_unfinished()};
  };
  // If any pyramid is to be refused, that must happen before another is added to.
  for (std::size_t i = 0; i < sources.size(); ++i) pyramids.check(*tiles[i], destination(i));
  for (std::size_t i = 0; i < sources.size(); ++i) {
    // A pyramid that is new to the site, or was deleted from it, has the earlier areas to make up.
    const auto own = Record::from_metadata(tilejson_of(folder, sources[i]));
    for (const Area& area : files.areas()) {
      if (!own || !any_covers(own->areas, area)) pyramids.write(*tiles[i], destination(i), area);
    }
    pyramids.write(*tiles[i], destination(i), pyramids.area());
    if (sources[i].id == "heights") tiles[i]->print_warnings();
  }
  // The last pyramid is finished last, so the others have every tile that it has.
  const auto record = Record::from_metadata(tilejson_of(folder, sources.back()));
  if (!record) throw std::runtime_error(folder.string() + " was changed while this export ran");
  files.finish(style_of(pyramids, folder, sources), *record, !base.empty());
  fmt::print("{}: serve its folder from any static host\n", files.page_path().string());
}

}  // namespace knoll::server

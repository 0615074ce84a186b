#include "grid/pyramid.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <optional>

#include "formats/raster.hpp"
#include "server/export/export.hpp"
#include "server/export/output_file.hpp"
#include "server/export/progress.hpp"
#include "server/export/tile_store.hpp"
#include "server/export/workers.hpp"
#include "world/view.hpp"

namespace knoll::server {
namespace {

using params::InputError;
using params::Value;

constexpr double huge_bytes = 2e9;
constexpr std::uint64_t huge_tiles = 100'000;

/// "A-B" or the like, or with `may_be_single` a lone "A" for "A-A".
std::optional<std::array<int, 2>> read_pair(std::string_view text, char between,
                                            bool may_be_single) {
  const std::size_t split = text.find(between);
  if (split == std::string_view::npos && !may_be_single) return std::nullopt;
  const std::array<std::string_view, 2> parts{text.substr(0, split), text.substr(split + 1)};
  std::array<int, 2> pair{};
  for (std::size_t i = 0; i < 2; ++i) {
    const char* end = parts[i].data() + parts[i].size();
    const auto [stop, error] = std::from_chars(parts[i].data(), end, pair[i]);
    if (error != std::errc() || stop != end || pair[i] < 0) return std::nullopt;
  }
  return pair;
}

std::array<int, 2> read_zooms(const Value& zoom) {
  if (!zoom.given) throw InputError("zoom", "is required for a pyramid, as in --zoom 0-6");
  const auto pair = read_pair(zoom.text, '-', true);
  if (pair && (*pair)[0] <= (*pair)[1] && (*pair)[1] <= grid::max_zoom) return *pair;
  throw InputError("zoom", fmt::format("must be a zoom or A-B, rising, from 0 to {}, not {}",
                                       grid::max_zoom, params::quote(zoom.text)));
}

/// Schedulers count from 0 or from 1, so N/N is the same shard as 0/N.
Shard read_shard(const Value& shard) {
  if (!shard.given) return {};
  const auto pair = read_pair(shard.text, '/', false);
  if (!pair || (*pair)[1] == 0 || (*pair)[0] > (*pair)[1]) {
    throw InputError("shard", "must be I/N, with I from 1 to N or from 0 to N - 1, not " +
                                  params::quote(shard.text));
  }
  return {static_cast<std::uint64_t>((*pair)[0] % (*pair)[1]),
          static_cast<std::uint64_t>((*pair)[1])};
}

std::array<double, 4> read_box(const Value& bbox) {
  if (!bbox.given) return TileSet{}.bounds;
  const std::vector<double>& box = bbox.numbers;
  if (box[1] < -90 || box[3] > 90 || box[1] >= box[3] || box[0] == box[2]) {
    throw InputError("bbox",
                     "must be west,south,east,north in degrees, with some width, and with "
                     "south below north between -90 and 90");
  }
  constexpr double edge = math::map_edge_latitude;
  return {box[0], std::clamp(box[1], -edge, edge), box[2], std::clamp(box[3], -edge, edge)};
}

/// The flags that the tile route takes too, as its query.
std::string tile_query(const Value& flags, const Links& links) {
  std::vector<params::Setting> settings = given_settings(flags);
  const std::vector<params::Param> taken = tile_params();
  std::erase_if(settings, [&](const params::Setting& setting) {
    return std::ranges::find(taken, setting.first, &params::Param::name) == taken.end();
  });
  return links.query(settings);
}

PyramidJob read_job(const Value& flags, const LocalClient& client) {
  const auto world = client.world(flags["seed"].text);
  const std::string& title = world->definition().title();
  const auto [min_zoom, max_zoom] = read_zooms(flags["zoom"]);
  const std::string format = flags["format"].given ? flags["format"].text : "png";
  std::string base = flags["public_url"].text;
  if (!base.empty() && !base.ends_with('/')) base += '/';
  const world::View view = world::suggest_view(*world);

  // Settings that every tile would refuse are refused before any file is touched.
  formats::Raster::read(flags, world->terrain(), {}, formats::find_raster_format(format), 0);

  PyramidJob job;
  job.output = flags["output"].text;
  job.force = flags["force"].flag();
  job.shard = read_shard(flags["shard"]);
  job.tiles = {.name = title.empty() ? "knoll" : title,
               .url = base + "{z}/{x}/{y}." + format,
               .format = format,
               .encoding = flags["encoding"].given ? flags["encoding"].text : "terrarium",
               .tile_size = std::stoi(flags["size"].text),
               .min_zoom = min_zoom,
               .max_zoom = max_zoom,
               .bounds = read_box(flags["bbox"])};
  job.centre = {view.lon, view.lat, view.zoom};
  job.description = "Terrain made by knoll from the seed " + world->seed();
  job.identity = fmt::format("{}{} zoom {}-{} bbox {}", format,
                             tile_query(flags, client.links(flags["seed"].text)), min_zoom,
                             max_zoom, fmt::join(job.tiles.bounds, ","));
  return job;
}

/// One shard's tiles, made on request.
class Tiles {
 public:
  Tiles(const PyramidJob& job, const LocalClient& client, const std::string& query)
      : pyramid_(job.tiles.min_zoom, job.tiles.max_zoom, job.tiles.bounds),
        shard_(job.shard),
        client_(client),
        suffix_(job.tiles.format + query) {}

  std::uint64_t size() const {
    return (pyramid_.size() + shard_.count - 1 - shard_.remainder) / shard_.count;
  }

  grid::TileAddress at(std::uint64_t index) const {
    return pyramid_.at(index * shard_.count + shard_.remainder);
  }

  std::string render(const grid::TileAddress& tile, const terrain::Call& call = {}) const {
    return client_.get(fmt::format("/tiles/{}/{}/{}.{}", tile.zoom, tile.x, tile.y, suffix_), call)
        .body;
  }

 private:
  grid::Pyramid pyramid_;
  Shard shard_;
  const LocalClient& client_;
  std::string suffix_;
};

void refuse_if_huge(const Tiles& tiles, int tile_size) {
  // Four bytes a pixel is the most that any format takes.
  if (4.0 * tile_size * tile_size * tiles.size() <= huge_bytes) return;
  constexpr int samples = 9;
  double bytes = 0;
  for (int i = 0; i < samples; ++i) {
    const grid::TileAddress tile = tiles.at(tiles.size() * (2 * i + 1) / (2 * samples));
    bytes += static_cast<double>(tiles.render(tile).size()) * tiles.size() / samples;
  }
  if (bytes <= huge_bytes && tiles.size() <= huge_tiles) return;
  throw InputError("", fmt::format("this export is {} tiles and about {}; add --yes to go ahead",
                                   tiles.size(), size_text(bytes)));
}

}  // namespace

void export_pyramid(const Value& flags, const LocalClient& client, int threads) {
  PyramidJob job = read_job(flags, client);
  const bool is_mbtiles = extension_of(job.output) == "mbtiles";
  if (is_mbtiles && job.tiles.format != "png") {
    throw InputError("format", "must be png for MBTiles; a folder takes the others");
  }
  const Tiles tiles(job, client, tile_query(flags, client.links(flags["seed"].text)));
  if (!flags["yes"].flag()) refuse_if_huge(tiles, job.tiles.tile_size);
  // Metadata has no way to say that a box crosses 180 degrees.
  if (auto& box = job.tiles.bounds; box[0] > box[2]) box = {-180, box[1], 180, box[3]};

  const auto store = is_mbtiles ? open_mbtiles(job) : open_tile_folder(job);
  std::string summary = fmt::format("{}: {} tiles", job.output.string(), tiles.size());
  try {
    Progress progress(tiles.size(), "tiles");
    Workers(threads).run(tiles.size(), [&](std::uint64_t index, const terrain::Call& call) {
      const grid::TileAddress address = tiles.at(index);
      if (store->has(address)) return progress.add_skipped();
      store->put(address, tiles.render(address, call));
      progress.add_done(1);
    });
    const bool is_whole = store->finish();
    summary += " in " + progress.elapsed_text();
    if (progress.skipped() > 0) summary += fmt::format(" (resumed after {})", progress.skipped());
    if (!is_whole) summary += "; the last shard to finish writes tiles.json";
  } catch (const Interrupted&) {
    store->save();
    throw std::runtime_error("interrupted; the same command resumes the export");
  }
  fmt::print("{}\n", summary);
}

}  // namespace knoll::server

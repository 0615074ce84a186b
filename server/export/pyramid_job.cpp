#include "server/export/pyramid_job.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <mutex>

#include "params/fault.hpp"

namespace knoll::server {
namespace {

/// TileJSON has no way to say that a box crosses 180 degrees, so such a box takes every longitude.
Box bounds_of(const Areas& areas) {
  Box bounds{180, 90, -180, -90};
  for (const Area& area : areas) {
    const auto [west, south, east, north] = area.box();
    bounds = {std::min(bounds[0], west > east ? -180 : west), std::min(bounds[1], south),
              std::max(bounds[2], west > east ? 180 : east), std::max(bounds[3], north)};
  }
  return bounds;
}

/// The world's suggested view if the area has it, and the area's middle if not.
std::array<double, 3> centre_of(const Area& area, const world::View& view) {
  const auto [west, south, east, north] = area.box();
  const double zoom =
      std::clamp<double>(std::floor(view.zoom + 0.5), area.zooms()[0], area.zooms()[1]);
  const double width = east - west + (west > east ? 360 : 0);
  const double view_from_west = view.lon - west + (view.lon < west ? 360 : 0);
  if (view_from_west <= width && view.lat >= south && view.lat <= north) {
    return {view.lon, view.lat, zoom};
  }
  return {std::remainder(west + width / 2, 360), (south + north) / 2, zoom};
}

/// Metadata with no record claims too much for a shard, or for a box across 180 degrees. If the
/// tiles are those of the box and shard that are asked for now, those say it better.
Area true_area(const Area& claimed, const Area& asked, const StoredTiles& stored) {
  const Area narrower(claimed.zooms(), asked.box(), asked.shard());
  std::uint64_t count = 0;
  bool has_all = true;
  stored.list([&](const grid::TileAddress& tile) {
    ++count;
    has_all = has_all && narrower.has(tile);
  });
  return has_all && count == narrower.size() && count < claimed.size() ? narrower : claimed;
}

}  // namespace

void PyramidJob::each_tile(const Area& tiles, const Task& task) const {
  Workers(threads).run(tiles.size(), [&](std::uint64_t index, const terrain::Call& call) {
    task(tiles.at(index), call);
  });
}

std::string PyramidJob::make(const grid::TileAddress& tile, const terrain::Call& call) {
  std::string bytes = source.make(tile, call);
  ++made;
  progress.add_done(1);
  return bytes;
}

void PyramidJob::keep() {
  ++kept;
  progress.add_skipped();
}

Finished PyramidJob::check_same_tiles(const Record& earlier, const StoredTiles& stored) const {
  const bool is_same_recipe = earlier.recipe == recipe;
  const bool is_other_seed = !earlier.recipe.seed.empty() && earlier.recipe.seed != recipe.seed;
  if (is_other_seed || earlier.recipe.settings.value("format", Json()) != source.format()) {
    refuse_other("another job", earlier);
  }
  Finished found{earlier.areas, {}};
  std::mutex damaged_mutex;
  std::atomic<bool> is_any_alike = is_same_recipe;
  const auto compare = [&](const grid::TileAddress& tile, const terrain::Call& call) {
    const std::string theirs = stored.read(tile).value_or("");
    const std::string ours = source.make(tile, call);
    if (source.are_alike(theirs, ours)) {
      is_any_alike = true;
    } else if (source.is_damaged(theirs, ours)) {
      const std::lock_guard lock(damaged_mutex);
      found.damaged.push_back(tile);
    } else {
      const std::string name = fmt::format("{}/{}/{}", tile.zoom, tile.x, tile.y);
      if (!is_same_recipe) refuse_other("another job, whose tile " + name + " differs", earlier);
      refuse("mixes two jobs: tile " + name + " is not from " + earlier.describe() +
             "; merge only the shards of one job");
    }
  };
  std::vector<grid::TileAddress> batch;
  const auto compare_batch = [&] {
    Workers(threads).run(batch.size(), [&](std::uint64_t index, const terrain::Call& call) {
      compare(batch[index], call);
    });
    batch.clear();
  };
  stored.list([&](const grid::TileAddress& tile) {
    if (!is_same_recipe || !any_has(earlier.areas, tile)) batch.push_back(tile);
    if (batch.size() == 4096) compare_batch();
  });
  compare_batch();
  if (!is_any_alike) refuse_other("another job", earlier);
  if (earlier.recipe.fingerprint.empty()) found.areas = {true_area(earlier.areas[0], area, stored)};
  return found;
}

bool PyramidJob::may_resume(const Record& unfinished, const Record& wanted,
                            const std::filesystem::path& partial) const {
  if (unfinished.json() == wanted.json()) return true;
  if (force) return false;
  if (unfinished.recipe != recipe) refuse_unfinished(unfinished, partial);
  refuse(fmt::format(
      "has another job of these tiles unfinished; finish that with {}, or delete {} to give it up",
      unfinished.areas.back().flags(), partial.string()));
}

Json PyramidJob::metadata(const Areas& areas, Json earlier) const {
  std::array<int, 2> zooms = areas.front().zooms();
  for (const Area& part : areas) {
    zooms = {std::min(zooms[0], part.zooms()[0]), std::max(zooms[1], part.zooms()[1])};
  }
  // Users rename and describe their maps, so these two are only ever filled in.
  earlier.emplace("name", recipe.title);
  earlier.emplace("description", "Terrain made by knoll from the seed " + recipe.seed);
  earlier["format"] = source.format();
  const Json decoding = source.decoding();
  for (const char* key : keys_of_some_tiles) {
    if (!decoding.contains(key)) earlier.erase(key);
  }
  earlier.update(decoding);
  earlier.update({{"minzoom", zooms[0]},
                  {"maxzoom", zooms[1]},
                  {"bounds", bounds_of(areas)},
                  {"center", centre_of(areas.back(), view)},
                  {record_key, Record{recipe, areas}.json()}});
  return earlier;
}

void PyramidJob::refuse(const std::string& cause) const {
  throw params::InputError("output", output.string() + ' ' + cause);
}

void PyramidJob::refuse_unfinished(const Record& other,
                                   const std::filesystem::path& partial) const {
  refuse(fmt::format(
      "holds another job, unfinished: {}; repeat its settings, or delete {} to give it up",
      other.describe(), partial.string()));
}

void PyramidJob::refuse_other(const std::string& kind, const Record& other) const {
  // The other job's tiles may be many machines' work, so a shard hears nothing of --force.
  refuse(fmt::format("holds {}: {}; repeat its settings, or choose another output{}", kind,
                     other.describe(),
                     area.shard().count > 1 ? "" : " (--force would delete its tiles)"));
}

}  // namespace knoll::server

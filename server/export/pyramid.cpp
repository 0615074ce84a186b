#include "server/export/pyramid.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "map/vector_tile.hpp"
#include "server/export/export.hpp"
#include "server/export/flags.hpp"
#include "server/export/output_file.hpp"
#include "server/routes/tiles.hpp"

namespace knoll::server {
namespace {

using params::InputError;
using params::Value;

constexpr double huge_bytes = 2e9;
constexpr std::uint64_t huge_tiles = 100'000;

struct Container {
  std::string name;
  std::vector<std::string> formats;  ///< empty for any
  bool takes_shards;
  Outcome (*write)(PyramidJob&);
};

Container container_of(const std::filesystem::path& output) {
  const std::string extension = extension_of(output);
  if (extension == "mbtiles") return {"MBTiles", {"png", "webp", "mvt"}, true, write_mbtiles};
  if (extension == "pmtiles") return {"PMTiles", {"png", "webp", "mvt"}, false, write_pmtiles};
  return {"a folder", {}, true, write_folder};
}

void refuse_if_unfit(const Container& container, const Area& area, const std::string& format) {
  if (!container.formats.empty() && std::ranges::count(container.formats, format) == 0) {
    throw InputError("format", fmt::format("must be one of {} for {}; a folder takes the others",
                                           fmt::join(container.formats, ", "), container.name));
  }
  if (area.shard().count > 1 && !container.takes_shards) {
    throw InputError("shard", fmt::format("cannot go with {}, whose tiles are written in one "
                                          "order; use a folder or MBTiles",
                                          container.name));
  }
}

std::string summary_of(const PyramidJob& job, Outcome outcome) {
  std::string summary = fmt::format("{}: {} tiles", job.output.string(), job.area.size());
  if (outcome == Outcome::was_finished) return summary + " are already there; nothing to do";
  summary += " in " + job.progress.elapsed_text();
  if (job.kept > 0) {
    summary += fmt::format(" (resumed after {}; made {})", job.kept.load(), job.made.load());
  }
  if (outcome == Outcome::awaits_shards) summary += "; the last shard to finish writes tiles.json";
  return summary;
}

/// Refuses the flags that belong to the other kind of tile.
std::unique_ptr<TileSource> source_of(const Value& flags, const world::World& world,
                                      const Container& container) {
  if (flags["format"].text == "mvt") {
    refuse_flags(flags, tile_params(), "is not for vector tiles");
    return vector_tiles(world, container.write != write_folder,
                        settings_among(flags, map::vector_params()));
  }
  refuse_flags(flags, map::vector_params(), "is for vector tiles; add --format mvt");
  return raster_tiles(world.terrain(), flags["format"].given ? flags["format"].text : "png",
                      settings_among(flags, tile_params()));
}

}  // namespace

Pyramids::Pyramids(const Value& flags, const LocalClient& client, int threads)
    : flags_(flags),
      threads_(threads),
      fingerprint_(client.links().fingerprint),
      world_(client.world(flags["seed"].text)),
      area_(Area::read(flags)) {}

std::string Pyramids::title() const {
  const std::string& title = world_->definition().title();
  return title.empty() ? "knoll" : title;
}

void Pyramids::refuse_if_huge(std::span<const std::unique_ptr<TileSource>> sources) const {
  const std::uint64_t size = area_.size();
  double most_bytes = 0;
  for (const auto& source : sources) most_bytes += source->most_bytes() * size;
  if (flags_["yes"].flag() || most_bytes <= huge_bytes) return;
  constexpr int samples = 9;
  double bytes = 0;
  for (int i = 0; i < samples; ++i) {
    const grid::TileAddress tile = area_.at(size * (2 * i + 1) / (2 * samples));
    for (const auto& source : sources) {
      bytes += static_cast<double>(source->make(tile, {}).size()) * size / samples;
    }
  }
  if (bytes <= huge_bytes && size * sources.size() <= huge_tiles) return;
  throw InputError("", fmt::format("this export is {} tiles and about {}; add --yes to go ahead",
                                   size * sources.size(), size_text(bytes)));
}

void Pyramids::run(TileSource& source, const Destination& destination, const Area& area,
                   const std::function<void(PyramidJob&)>& work) const {
  Progress progress(area.size(), "tiles");
  PyramidJob job{.output = destination.output,
                 .force = flags_["force"].flag(),
                 .threads = threads_,
                 .public_url = destination.public_url,
                 .is_in_site = flags_["site"].flag(),
                 .resumes_site = destination.resumes_site,
                 .recipe = {title(), fingerprint_, world_->seed(), source.settings()},
                 .area = area,
                 .view = world::suggest_view(*world_),
                 .source = source,
                 .progress = progress};
  try {
    work(job);
  } catch (const Interrupted&) {
    throw std::runtime_error("interrupted; the same command resumes the export");
  }
}

void Pyramids::check(TileSource& source, const Destination& folder) const {
  run(source, folder, area_, check_folder);
}

void Pyramids::write(TileSource& source, const Destination& destination, const Area& area) const {
  run(source, destination, area, [](PyramidJob& job) {
    const Outcome outcome = container_of(job.output).write(job);
    job.progress.erase();
    fmt::print("{}\n", summary_of(job, outcome));
  });
}

void export_pyramid(const Value& flags, const LocalClient& client, int threads) {
  const Pyramids pyramids(flags, client, threads);
  const Container container = container_of(flags["output"].text);
  const std::unique_ptr<TileSource> source = source_of(flags, pyramids.world(), container);
  refuse_if_unfit(container, pyramids.area(), source->format());
  pyramids.refuse_if_huge({&source, 1});
  pyramids.write(*source, {flags["output"].text, flags["public_url"].text}, pyramids.area());
  source->print_warnings();
}

}  // namespace knoll::server

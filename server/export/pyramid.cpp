// A pyramid's export, from its flags to its report.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "server/export/export.hpp"
#include "server/export/output_file.hpp"
#include "server/export/pyramid_job.hpp"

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
  if (extension == "mbtiles") return {"MBTiles", {"png", "webp"}, true, write_mbtiles};
  if (extension == "pmtiles") return {"PMTiles", {"png", "webp"}, false, write_pmtiles};
  return {"a folder", {}, true, write_folder};
}

void refuse_if_unfit(const Container& container, const Area& area, const std::string& format) {
  if (!container.formats.empty() && std::ranges::count(container.formats, format) == 0) {
    throw InputError("format", fmt::format("must be {} for {}; a folder takes the others",
                                           fmt::join(container.formats, " or "), container.name));
  }
  if (area.shard().count > 1 && !container.takes_shards) {
    throw InputError("shard", fmt::format("cannot go with {}, whose tiles are written in one "
                                          "order; use a folder or MBTiles",
                                          container.name));
  }
}

void refuse_if_huge(const Area& area, TileSource& source) {
  if (source.most_bytes() * area.size() <= huge_bytes) return;
  constexpr int samples = 9;
  double bytes = 0;
  for (int i = 0; i < samples; ++i) {
    const grid::TileAddress tile = area.at(area.size() * (2 * i + 1) / (2 * samples));
    bytes += static_cast<double>(source.make(tile, {}).size()) * area.size() / samples;
  }
  if (bytes <= huge_bytes && area.size() <= huge_tiles) return;
  throw InputError("", fmt::format("this export is {} tiles and about {}; add --yes to go ahead",
                                   area.size(), size_text(bytes)));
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

}  // namespace

void export_pyramid(const Value& flags, const LocalClient& client, int threads) {
  const auto world = client.world(flags["seed"].text);
  const Area area = Area::read(flags);
  const std::unique_ptr<TileSource> source = raster_tiles(flags, world->terrain());
  const Container container = container_of(flags["output"].text);
  refuse_if_unfit(container, area, source->format());
  if (!flags["yes"].flag()) refuse_if_huge(area, *source);

  const std::string& title = world->definition().title();
  Progress progress(area.size(), "tiles");
  PyramidJob job{.output = flags["output"].text,
                 .force = flags["force"].flag(),
                 .threads = threads,
                 .public_url = flags["public_url"].text,
                 .recipe = {title.empty() ? "knoll" : title, client.links().fingerprint,
                            world->seed(), source->settings()},
                 .area = area,
                 .view = world::suggest_view(*world),
                 .source = *source,
                 .progress = progress};
  try {
    const Outcome outcome = container.write(job);
    progress.erase();
    fmt::print("{}\n", summary_of(job, outcome));
  } catch (const Interrupted&) {
    throw std::runtime_error("interrupted; the same command resumes the export");
  }
  source->print_warnings();
}

}  // namespace knoll::server

// One run of a pyramid's export, with the steps that every container shares.
#pragma once

#include <atomic>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "server/export/progress.hpp"
#include "server/export/record.hpp"
#include "server/export/tile_source.hpp"
#include "server/export/workers.hpp"
#include "world/view.hpp"

namespace knoll::server {

using TileVisitor = std::function<void(const grid::TileAddress&)>;

/// Tiles in a container. Any number of threads may call `read`.
struct StoredTiles {
  std::function<void(const TileVisitor&)> list;
  std::function<std::optional<std::string>(const grid::TileAddress&)> read;
};

/// What a look at a finished export found.
struct Finished {
  Areas areas;
  std::vector<grid::TileAddress> damaged;  ///< of the tiles that were compared
};

struct PyramidJob {
  std::filesystem::path output;
  bool force = false;
  int threads = 1;
  std::string public_url;
  bool is_in_site = false;  ///< its page finds the tiles, so a relative URL is no trouble
  /// The site is unfinished, so --force may already have dealt with this pyramid of it.
  bool resumes_site = false;
  Recipe recipe;
  Area area;
  world::View view;
  TileSource& source;
  Progress& progress;
  std::atomic<std::uint64_t> made = 0;
  std::atomic<std::uint64_t> kept = 0;

  using Task = std::function<void(const grid::TileAddress&, const terrain::Call&)>;
  /// Runs the task for every tile, on the job's threads.
  void each_tile(const Area& tiles, const Task& task) const;

  /// These two count the tile, and move the progress bar.
  std::string make(const grid::TileAddress& tile, const terrain::Call& call);
  void keep();

  /// Refuses unless the tiles of a finished export are those that this job makes. Any tile that
  /// the record does not vouch for is made again and compared.
  Finished check_same_tiles(const Record& earlier, const StoredTiles& stored) const;
  /// Refuses unless the work in a partial file, which `unfinished` describes, is part of `wanted`.
  /// With --force it returns false instead.
  bool may_resume(const Record& unfinished, const Record& wanted,
                  const std::filesystem::path& partial) const;

  /// The keys of TileJSON that describe these areas, with the record. Any other key of `earlier`
  /// is kept.
  Json metadata(const Areas& areas, Json earlier) const;

  [[noreturn]] void refuse(const std::string& cause) const;
  /// For unfinished work that is kept at `partial`. Finished tiles may lie beside it, so this says
  /// nothing of --force.
  [[noreturn]] void refuse_unfinished(const Record& other,
                                      const std::filesystem::path& partial) const;
  /// `kind` is as in "another job".
  [[noreturn]] void refuse_other(const std::string& kind, const Record& other) const;
};

enum class Outcome : std::uint8_t { finished, was_finished, awaits_shards };

/// z/x/y files. Shards may share the folder; tiles.json appears when all have finished.
Outcome write_folder(PyramidJob& job);
/// Refuses a folder that holds the tiles of another job, unless they are to be forced out.
void check_folder(PyramidJob& job);
/// MBTiles 1.3. Each shard is a file of its own.
Outcome write_mbtiles(PyramidJob& job);
/// PMTiles 3, which takes no shards.
Outcome write_pmtiles(PyramidJob& job);

}  // namespace knoll::server

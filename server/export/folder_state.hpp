// The `unfinished.knoll` folder, which says what is being written to a folder of tiles.
//
// Each job's files are named for a hash of its record, and each shard's for its number too, so
// copying the folders of many shards together loses none:
//   job-HASH              the record; whoever runs the job holds a shared lock on it
//   job-HASH.sums-I-of-N  a checksum of each tile that the shard wrote, 8 bytes at the tile's index
//   job-HASH.done-I-of-N  present once the shard has written every tile
#pragma once

#include <filesystem>
#include <set>
#include <vector>

#include "server/export/output_file.hpp"
#include "server/export/record.hpp"

namespace knoll::server {

inline constexpr const char* state_folder_name = "unfinished.knoll";

/// A job that was started in a folder. Hold the folder's lock to list, start or remove one.
class StartedJob {
 public:
  static std::vector<StartedJob> list(const std::filesystem::path& folder);
  /// Joins the job if it has been started already. `area` is that of all its shards.
  static StartedJob start(const std::filesystem::path& folder, const Recipe& recipe,
                          const Area& area);

  const Record& record() const { return record_; }
  const Area& area() const { return record_.areas.front(); }
  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path sums_path(const Shard& shard) const { return shard_path("sums", shard); }

  bool is_running() const;
  /// Whether a shard that had started when the job was listed wrote these bytes for the tile.
  bool wrote(const grid::TileAddress& tile, std::string_view bytes) const;
  /// `sums` is open on the sums_path() of the shard, which has the tile.
  void note(const Descriptor& sums, const Shard& shard, const grid::TileAddress& tile,
            std::string_view bytes) const;

  /// Returns whether every other shard is done too.
  bool mark_done(const Shard& shard) const;
  /// The last job to go takes the state's folder with it.
  void remove() const;

 private:
  StartedJob(std::filesystem::path path, Record record);

  std::filesystem::path shard_path(const char* kind, const Shard& shard) const;

  std::filesystem::path path_;
  Record record_;
  std::set<std::uint64_t> shard_counts_;
};

}  // namespace knoll::server

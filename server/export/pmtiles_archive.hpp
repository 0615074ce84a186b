// The PMTiles 3 format, as spec/v3/spec.md in github.com/protomaps/PMTiles gives it.
//
// An archive is written in one pass. The header and the root directory have the first 16 KiB, which
// the format lets a client fetch at once. The tiles follow, then the leaf directories and the
// metadata, whose sizes are not known until the end.
#pragma once

#include <cstdint>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "server/export/output_file.hpp"
#include "server/routes/json.hpp"

namespace knoll::server::pmtiles {

inline constexpr std::uint64_t tiles_start = 16384;

struct Entry {
  std::uint64_t id = 0;      ///< as grid::hilbert_id gives it
  std::uint64_t offset = 0;  ///< from the start of the tiles, or of the leaves
  std::uint64_t length = 0;
  std::uint64_t run = 0;  ///< how many ids share these bytes; 0 for a leaf directory
};

using EntryVisitor = std::function<void(const Entry&)>;

/// Completes a file that holds the tiles from `tiles_start` on, in the order of their first use.
/// `list` is called twice, and gives each tile in the order of ids. `metadata` has the keys of
/// TileJSON, which the header is filled from.
void finish_archive(const Descriptor& file, const std::function<void(const EntryVisitor&)>& list,
                    const Json& metadata);

/// Reads an archive as finish_archive writes it. Damage is a std::runtime_error naming the file.
class Reader {
 public:
  explicit Reader(const std::filesystem::path& path);

  /// An empty object if the file is no such archive, and then nothing else may be called.
  const Json& metadata() const { return metadata_; }
  void list(const std::function<void(std::uint64_t id)>& visit) const;
  /// Any number of threads may call this.
  std::optional<std::string> read(std::uint64_t id);

 private:
  std::string section(std::uint64_t offset, std::uint64_t length) const;
  std::string unpacked(std::uint64_t offset, std::uint64_t length) const;
  std::vector<Entry> directory(std::uint64_t offset, std::uint64_t length) const;
  [[noreturn]] void fail() const;

  Descriptor file_;
  Json metadata_ = Json::object();
  std::uint64_t leaves_offset_ = 0;
  std::uint64_t tiles_offset_ = 0;
  std::vector<Entry> root_;
  std::mutex mutex_;
  const Entry* leaf_entry_ = nullptr;  // the entry of the root that `leaf_` was read from
  std::vector<Entry> leaf_;
};

}  // namespace knoll::server::pmtiles

// Where a pyramid goes. A store keeps the tiles of an unfinished run of the same job.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "grid/grid.hpp"
#include "server/routes/tiles.hpp"

namespace knoll::server {

/// The tiles whose number in the pyramid leaves this remainder.
struct Shard {
  std::uint64_t remainder = 0;
  std::uint64_t count = 1;
};

struct PyramidJob {
  std::filesystem::path output;
  bool force = false;
  /// All that decides which tiles there are and their bytes, apart from the shard.
  std::string identity;
  Shard shard;
  TileSet tiles;
  std::array<double, 3> centre{};
  std::string description;
};

/// Any number of threads may call `has` and `put`.
class TileStore {
 public:
  virtual ~TileStore() = default;

  virtual bool has(const grid::TileAddress& address) = 0;
  virtual void put(const grid::TileAddress& address, std::string_view bytes) = 0;
  /// Makes sure that the tiles so far will be there for the next run.
  virtual void save() {}
  /// Call it once every tile of the shard is in. Returns false if other shards are still to come.
  virtual bool finish() = 0;
};

/// MBTiles 1.3. Each shard is a file of its own.
std::unique_ptr<TileStore> open_mbtiles(const PyramidJob& job);

/// z/x/y files. Shards may share the folder; tiles.json appears when all have finished.
std::unique_ptr<TileStore> open_tile_folder(const PyramidJob& job);

}  // namespace knoll::server

// What a pyramid's tiles are made by. The containers know tiles only as bytes, so another kind of
// tile needs only another source.
#pragma once

#include <array>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "grid/grid.hpp"
#include "server/routes/json.hpp"

namespace knoll::server {

/// The keys that TileSource::decoding() gives for some settings of a format, and not for others.
inline constexpr std::array keys_of_some_tiles = {"field", "range"};

/// Any number of threads may share one.
class TileSource {
 public:
  virtual ~TileSource() = default;

  /// The tiles' extension.
  virtual std::string format() const = 0;
  /// The flags that decide a tile's bytes, by name, less those that are at their defaults.
  virtual Json settings() const = 0;
  /// What a reader needs to decode the tiles, as keys of TileJSON.
  virtual Json decoding() const = 0;
  /// No tile is much larger.
  virtual double most_bytes() const = 0;

  /// The bytes that the server gives for this tile.
  virtual std::string make(const grid::TileAddress& tile, const terrain::Call& call) = 0;
  /// False for a tile that is cut short or blanked, and for one that merely may be.
  virtual bool looks_whole(std::string_view bytes) const = 0;
  /// Whether damage, and not a different world, explains how `bytes` differ from the right ones.
  virtual bool is_damaged(std::string_view bytes, std::string_view right) const = 0;
  /// Whether two whole tiles decode alike, however each was compressed.
  virtual bool are_alike(std::string_view one, std::string_view other) const = 0;

  /// Warns of anything that was lost in the tiles made so far.
  virtual void print_warnings() const = 0;
};

/// The extensions of every kind of tile.
std::vector<std::string> tile_formats();

/// `query` is that of the tiles' URLs. Both throw params::InputError for one that no tile can have.
std::unique_ptr<TileSource> raster_tiles(const terrain::Terrain& terrain, const std::string& format,
                                         std::span<const params::Setting> query);
/// Archives hold vector tiles as gzip. A folder cannot, since a static host would not say so.
std::unique_ptr<TileSource> vector_tiles(const world::World& world, bool is_gzipped,
                                         std::span<const params::Setting> query);

/// For TileSource::settings(), from a query and the description that it was read against.
Json unusual_settings(const std::string& format, const params::Value& query,
                      const params::Param& description);

}  // namespace knoll::server

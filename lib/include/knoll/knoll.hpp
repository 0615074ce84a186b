// knoll as a library: the heights that the server gives, bit for bit, in your own process.
// Lengths are metres; x runs east and z south.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace knoll {

/// Bad input. For a world file, `what()` gives the line, JSON pointer and cause of every fault.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A place on a river: x, the level of the water, and z.
using RiverPoint = std::array<double, 3>;

/// The way that water takes, as the /downstream route gives it.
struct Downstream {
  std::vector<RiverPoint> points;
  std::vector<float> flows;  ///< at each point, in cubic metres a second
  bool ends_at_sea = true;   ///< or else in a lake that has no outlet
};

/// One reach, as the /rivers route gives it.
struct River {
  std::uint64_t id = 0;
  std::vector<RiverPoint> points;  ///< running downstream
  float width = 0;
  float flow = 0;
};

/// Bounds the memory that all of the process's worlds keep for their rivers. It starts at 256 MiB.
void set_region_cache_bytes(std::size_t bytes);

/// A world compiled for one seed. Copies are cheap, and any number of threads may sample one.
/// `footprint` is the finest detail wanted; 0 keeps every octave. Every function throws Error for
/// a number that is not finite, or a position further than 1e9 from the origin.
class World {
 public:
  /// From the text of a world file that names no other file. An empty seed means the file's own.
  static World from_json(std::string_view text, std::string_view seed = {});
  /// From a world file, which may name places and rasters in or below its folder. A raster may take
  /// up to `max_raster_bytes` once it is decoded.
  static World from_file(const std::string& path, std::string_view seed = {},
                         std::size_t max_raster_bytes = std::size_t{1} << 30);
  /// One of the worlds that come with knoll, such as "hills".
  static World bundled(std::string_view id, std::string_view seed = {});

  /// A move is a copy, so a world is never left empty.
  World(const World&) = default;
  World& operator=(const World&) = default;

  /// Every height lies between these two.
  std::array<double, 2> range() const;

  float height(double x, double z, double footprint = 0) const;
  /// At each (x[i], z[i]); much faster than one at a time.
  std::vector<float> heights(std::span<const double> x, std::span<const double> z,
                             double footprint = 0) const;
  /// (size + 1) squared heights, north row first, as the /chunks route gives. `size` is 1 to 16384.
  std::vector<float> chunk(std::int64_t chunk_x, std::int64_t chunk_z, int size = 256,
                           double spacing = 1, double footprint = 0) const;

  /// A named field, such as "depth" or "flow", at each (x[i], z[i]). Throws Error if the world has
  /// no such field.
  std::vector<float> field(std::string_view name, std::span<const double> x,
                           std::span<const double> z, double footprint = 0) const;
  /// The same over a chunk, laid out as chunk() is.
  std::vector<float> field_chunk(std::string_view name, std::int64_t chunk_x, std::int64_t chunk_z,
                                 int size = 256, double spacing = 1, double footprint = 0) const;

  /// These two throw Error if the world has no drainage layer.
  Downstream downstream(double x, double z, double footprint = 0) const;
  /// The reaches that touch the rectangle x0, z0, x1, z1.
  std::vector<River> rivers(const std::array<double, 4>& bounds, double footprint = 0,
                            double min_flow = 0) const;

 private:
  struct Compiled;
  explicit World(std::shared_ptr<const Compiled> compiled);

  std::shared_ptr<const Compiled> compiled_;
};

}  // namespace knoll

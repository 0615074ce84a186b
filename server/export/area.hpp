// Which tiles an export is asked for: its zooms, its box and its shard.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "grid/pyramid.hpp"
#include "params/value.hpp"

namespace knoll::server {

/// West, south, east and north, in degrees. A west beyond the east crosses 180 degrees.
using Box = std::array<double, 4>;

/// Wraps longitudes and cuts latitudes to the map. With no flag, it is the whole map.
Box read_box(const params::Value& bbox);

/// The tiles whose number in the pyramid leaves this remainder.
struct Shard {
  std::uint64_t remainder = 0;
  std::uint64_t count = 1;

  bool operator==(const Shard&) const = default;
};

class Area {
 public:
  /// Throws params::InputError for zooms, a box or a shard that cannot be.
  Area(std::array<int, 2> zooms, const Box& box, Shard shard = {});
  /// From --zoom, --bbox and --shard.
  static Area read(const params::Value& flags);

  const std::array<int, 2>& zooms() const { return zooms_; }
  const Box& box() const { return box_; }
  const Shard& shard() const { return shard_; }
  /// The tiles of every shard.
  const grid::Pyramid& pyramid() const { return pyramid_; }
  Area with_shard(Shard shard) const { return {zooms_, box_, shard}; }

  std::uint64_t size() const;
  grid::TileAddress at(std::uint64_t index) const;
  bool has(const grid::TileAddress& tile) const;
  bool covers(const Area& other) const;

  /// The flags that ask for it, as in "--zoom 0-4 --bbox 7,45,8,46".
  std::string flags() const;

 private:
  std::array<int, 2> zooms_;
  Box box_;
  Shard shard_;
  grid::Pyramid pyramid_;
};

using Areas = std::vector<Area>;

bool any_has(const Areas& areas, const grid::TileAddress& tile);
bool any_covers(const Areas& areas, const Area& area);
/// Both together, less any area that another covers.
Areas with_area(Areas areas, const Area& added);

}  // namespace knoll::server

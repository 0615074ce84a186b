// The parts of the tile routes that other pyramids and exports share.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "grid/grid.hpp"
#include "math/mercator.hpp"
#include "params/value.hpp"

namespace knoll::server {

/// Describes `size` and the raster's parameters.
std::vector<params::Param> tile_params();

/// A path's column or row. Throws a 404 unless it is below `count`.
std::int64_t tile_index(const params::Value& index, std::int64_t count, int zoom);

struct TileSet {
  std::string name;
  std::string url;
  std::string format = "png";
  std::string encoding;
  int tile_size = 256;
  int min_zoom = 0;
  int max_zoom = grid::max_zoom;
  /// West, south, east and north, in degrees.
  std::array<double, 4> bounds{-180, -math::map_edge_latitude, 180, math::map_edge_latitude};
};

/// The longitude, latitude and whole zoom nearest to `centre` that the set holds.
std::array<double, 3> within(const TileSet& tiles, std::array<double, 3> centre);

/// TileJSON 3.0.
std::string tilejson(const TileSet& tiles, std::array<double, 3> centre);

}  // namespace knoll::server

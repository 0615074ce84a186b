// What each game engine's terrain importer takes, by its maker's documentation.
#pragma once

#include <array>
#include <string>
#include <vector>

namespace knoll::server {

/// An exported raster, in the terms that importers ask for.
struct Heightmap {
  std::string extension;
  int samples = 0;  ///< from west to east
  int rows = 0;
  double spacing_m = 0;  ///< true metres
  std::array<double, 2> range{};

  double width_m() const { return (samples - 1) * spacing_m; }
  double height_m() const { return range[1] - range[0]; }
};

struct Engine {
  std::string name;
  std::vector<std::string> extensions;  ///< the first is the default
  std::vector<int> sizes;               ///< of squares, ascending; empty for any shape
  bool south_first = false;
  std::string (*import_settings)(const Heightmap&) = nullptr;

  /// The valid size nearest to `samples`.
  int size_near(int samples) const;
};

const std::vector<Engine>& engines();

}  // namespace knoll::server

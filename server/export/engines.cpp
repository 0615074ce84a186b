#include "server/export/engines.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

namespace knoll::server {
namespace {

std::string unity_settings(const Heightmap& map) {
  return fmt::format(
      "Unity: Terrain Settings > Texture Resolutions > Import Raw\n"
      "  Depth            Bit 16\n"
      "  Resolution       {0}\n"
      "  Byte Order       Windows\n"
      "  Flip Vertically  off\n"
      "  Terrain Size     X {1:.9g}, Y {2:.9g}, Z {1:.9g}\n"
      "  Position Y       {3:.9g}\n",
      map.samples, map.width_m(), map.height_m(), map.range[0]);
}

// Unreal works in centimetres, and at a Z scale of 1 its 16 bits span 512 of them around the
// middle.
std::string unreal_settings(const Heightmap& map) {
  return fmt::format(
      "Unreal: Landscape mode > Import from File\n"
      "  Overall Resolution  {0} x {0}\n"
      "  Scale               X {1:.9g}, Y {1:.9g}, Z {2:.9g}\n"
      "  Location Z          {3:.9g}\n",
      map.samples, map.spacing_m * 100, map.height_m() * 100 / 512,
      (map.range[0] + map.range[1]) / 2 * 100);
}

std::string godot_settings(const Heightmap& map) {
  const std::string heights =
      map.extension == "f32" ? "FileAccess.get_file_as_bytes(path).to_float32_array()"
                             : fmt::format("{:.9g} + bytes.decode_u16(2 * i) * {:.9g} / 65535.0",
                                           map.range[0], map.height_m());
  const std::string size = map.samples == map.rows ? std::to_string(map.samples)
                                                   : fmt::format("{}, {}", map.samples, map.rows);
  return fmt::format(
      "Godot: a HeightMapShape3D, or a mesh of your own\n"
      "  map_width, map_depth  {0}\n"
      "  map_data              {1}\n"
      "  Scale                 X {2:.9g}, Y 1, Z {2:.9g}\n",
      size, heights, map.spacing_m);
}

std::string beamng_settings(const Heightmap& map) {
  return fmt::format(
      "BeamNG: World Editor > Terrain Tools > Import Terrain\n"
      "  Meters per Pixel  {:.9g}\n"
      "  Max Height        {:.9g}\n"
      "  Position Z        {:.9g}\n",
      map.spacing_m, map.height_m(), map.range[0]);
}

}  // namespace

int Engine::size_near(int samples) const {
  if (sizes.empty()) return samples;
  return std::ranges::min(sizes, {}, [&](int size) { return std::abs(size - samples); });
}

const std::vector<Engine>& engines() {
  static const std::vector<Engine> all{
      {"unity", {"r16"}, {33, 65, 129, 257, 513, 1025, 2049, 4097}, true, unity_settings},
      {"unreal", {"png", "r16"}, {505, 1009, 2017, 4033, 8129}, false, unreal_settings},
      {"godot", {"f32", "r16"}, {}, false, godot_settings},
      {"beamng", {"png"}, {256, 512, 1024, 2048, 4096, 8192}, false, beamng_settings},
  };
  return all;
}

}  // namespace knoll::server

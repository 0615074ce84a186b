// Triangle meshes as binary glTF 2.0. Its axes are knoll's: x east, y up, z south.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace knoll::formats {

/// Triangles that share a material. Each attribute is empty, or one element a position.
struct Mesh {
  std::string name;
  std::vector<std::array<float, 3>> positions;
  std::vector<std::array<float, 3>> normals;        ///< of unit length
  std::vector<std::array<std::uint8_t, 3>> colors;  ///< sRGB
  std::vector<std::array<float, 2>> uvs;            ///< into the texture, from its top left
  std::vector<std::uint32_t> indices;               ///< counter-clockwise seen from outside
  float opacity = 1;
};

/// One node, holding a primitive for each mesh that has triangles. Positions are local: `origin`
/// is only recorded, in the node's extras. Meshes with `uvs` use `texture_png`, unfiltered.
std::string glb(std::span<const Mesh> meshes, std::array<double, 3> origin,
                const std::string& texture_png = {});

}  // namespace knoll::formats

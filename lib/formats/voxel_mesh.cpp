#include "formats/voxel_mesh.hpp"

#include <fmt/format.h>

#include <map>

#include "features/dice.hpp"
#include "formats/gltf.hpp"
#include "formats/png.hpp"
#include "params/fault.hpp"

namespace knoll::formats {
namespace {

using features::atlas_cells;
using features::Block;
using features::BlockType;
using Corner = std::array<int, 3>;

constexpr int cell_pixels = 8;
constexpr int atlas_pixels = atlas_cells * cell_pixels;

struct Face {
  Corner normal;
  /// Seen from outside: bottom left, bottom right, top right, top left.
  std::array<Corner, 4> corners;
};

constexpr std::array<Face, 6> faces{{
    {{1, 0, 0}, {{{1, 0, 1}, {1, 0, 0}, {1, 1, 0}, {1, 1, 1}}}},
    {{-1, 0, 0}, {{{0, 0, 0}, {0, 0, 1}, {0, 1, 1}, {0, 1, 0}}}},
    {{0, 1, 0}, {{{0, 1, 1}, {1, 1, 1}, {1, 1, 0}, {0, 1, 0}}}},
    {{0, -1, 0}, {{{0, 0, 0}, {1, 0, 0}, {1, 0, 1}, {0, 0, 1}}}},
    {{0, 0, 1}, {{{0, 0, 1}, {1, 0, 1}, {1, 1, 1}, {0, 1, 1}}}},
    {{0, 0, -1}, {{{1, 0, 0}, {0, 0, 0}, {0, 1, 0}, {1, 1, 0}}}},
}};

/// Each block's colour, speckled. Where blocks share a cell, the last one paints it.
std::string atlas_png(std::span<const BlockType> database) {
  std::vector<std::uint8_t> pixels(std::size_t{3} * atlas_pixels * atlas_pixels);
  for (const BlockType& type : database) {
    features::Dice dice(math::hash_text(type.name));
    for (int i = 0; i < cell_pixels * cell_pixels; ++i) {
      const int x = type.cell[0] * cell_pixels + i % cell_pixels;
      const int y = type.cell[1] * cell_pixels + i / cell_pixels;
      const double shade = dice.between(0.9, 1.08);
      for (int channel = 0; channel < 3; ++channel) {
        pixels[3 * (y * atlas_pixels + x) + channel] =
            static_cast<std::uint8_t>(std::min(type.color[channel] * shade, 255.0));
      }
    }
  }
  return picture_png(pixels, atlas_pixels, Pixel::rgb);
}

void add_face(Mesh& mesh, const Face& face, const Corner& block, const BlockType& type,
              double block_size_m) {
  // Pulled in a little, so that a pixel at a face's edge never reads the next cell.
  constexpr float inset = 1.0F / 64;
  constexpr std::array<std::array<float, 2>, 4> in_cell{
      {{inset, 1 - inset}, {1 - inset, 1 - inset}, {1 - inset, inset}, {inset, inset}}};
  const auto first = static_cast<std::uint32_t>(mesh.positions.size());
  for (const std::uint32_t corner : {0, 1, 2, 0, 2, 3}) mesh.indices.push_back(first + corner);
  for (int corner = 0; corner < 4; ++corner) {
    auto& position = mesh.positions.emplace_back();
    auto& normal = mesh.normals.emplace_back();
    for (int axis = 0; axis < 3; ++axis) {
      position[axis] =
          static_cast<float>((block[axis] + face.corners[corner][axis]) * block_size_m);
      normal[axis] = static_cast<float>(face.normal[axis]);
    }
    mesh.uvs.push_back({(static_cast<float>(type.cell[0]) + in_cell[corner][0]) / atlas_cells,
                        (static_cast<float>(type.cell[1]) + in_cell[corner][1]) / atlas_cells});
  }
}

}  // namespace

std::string voxel_glb(const features::BlockGrid& padded, std::span<const BlockType> database,
                      double block_size_m, const terrain::Call& call) {
  const features::Box& box = padded.box;
  std::map<float, Mesh, std::greater<>> by_opacity;
  std::size_t count = 0;
  const auto add_block = [&](int x, int y, int z) {
    const Block block = padded.blocks[padded.index(x, y, z)];
    if (block == features::air) return;
    for (const Face& face : faces) {
      const auto [east, up, south] = face.normal;
      const Block beside = padded.blocks[padded.index(x + east, y + up, z + south)];
      if (beside == block || database[beside].opacity == 1) continue;
      if (++count > most_voxel_faces) {
        throw params::InputError(
            "", fmt::format("the mesh is over the limit of {} faces; ask for one chunk, with cy",
                            most_voxel_faces));
      }
      const BlockType& type = database[block];
      add_face(by_opacity[type.opacity], face, {x - 1, y - 1, z - 1}, type, block_size_m);
    }
  };
  for (int z = 1; z + 1 < box.size[2]; ++z) {
    for (int x = 1; x + 1 < box.size[0]; ++x) {
      call.check();
      for (int y = 1; y + 1 < box.size[1]; ++y) add_block(x, y, z);
    }
  }
  std::vector<Mesh> meshes;
  for (auto& [opacity, mesh] : by_opacity) {
    mesh.name = opacity == 1 ? "blocks" : "translucent";
    mesh.opacity = opacity;
    meshes.push_back(std::move(mesh));
  }
  const auto origin_m = [&](int axis) {
    return static_cast<double>(box.origin[axis] + 1) * block_size_m;
  };
  return glb(meshes, {origin_m(0), origin_m(1), origin_m(2)}, atlas_png(database));
}

}  // namespace knoll::formats

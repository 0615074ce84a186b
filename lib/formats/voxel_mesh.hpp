// Blocks as a textured mesh of their exposed faces.
#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "features/block_grid.hpp"
#include "terrain/eval/call.hpp"

namespace knoll::formats {

inline constexpr std::size_t most_voxel_faces = 500'000;

/// Binary glTF with the atlas embedded. The outermost blocks of `padded` are neighbours: they hide
/// faces and have none. Throws params::InputError past most_voxel_faces.
std::string voxel_glb(const features::BlockGrid& padded,
                      std::span<const features::BlockType> database, double block_size_m,
                      const terrain::Call& call = {});

}  // namespace knoll::formats

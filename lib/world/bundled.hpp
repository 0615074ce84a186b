// The files of config/worlds, compiled in.
#pragma once

#include <span>
#include <string_view>

namespace knoll::world {

struct BundledWorld {
  std::string_view id;
  std::string_view text;
};

/// In order of id.
std::span<const BundledWorld> bundled_worlds();

inline constexpr std::string_view default_world_id = "planet";

}  // namespace knoll::world

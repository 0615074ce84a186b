// A place worth opening a world at.
#pragma once

#include "world/world.hpp"

namespace knoll::world {

struct View {
  double lon = 0;
  double lat = 0;
  double zoom = 0;  ///< of 256-pixel tiles
};

/// The file's `view`. Where that names no place, the most rugged land that a search finds.
View suggest_view(const World& world, const terrain::Call& call = {});
terrain::Cost view_cost(const World& world);

/// Describes the `view` key.
params::Param view_key();

}  // namespace knoll::world

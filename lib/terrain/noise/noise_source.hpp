// The noises as layers and masks.
#pragma once

#include "terrain/eval/source.hpp"

namespace knoll::terrain {

/// Every noise, with its placement, warp and fractal. The role, "layer" or "mask", seeds it.
std::vector<SourceType> noise_sources(const std::string& role);

}  // namespace knoll::terrain

// How a layer meets the ground below, under its masks and opacity.
#pragma once

#include "terrain/eval/mix.hpp"
#include "terrain/masks/mask_list.hpp"

namespace knoll::terrain {

/// A step of a stack that mixes in what `body` gives, and skips the work that its masks rule out.
Node blended(Node body, Mix how, MaskList masks, float opacity, float sea_level);

}  // namespace knoll::terrain

// below + opacity * mask * (blend(below, layer) - below), with its gradient.
#pragma once

#include <cstdint>

#include "terrain/eval/scratch.hpp"

namespace knoll::terrain {

enum class Mix : std::uint8_t { add, subtract, multiply, min, max, replace };

/// Changes `below` in place. A `mask` with no values stands for 1. Where the weight is 0, `below`
/// keeps its bits.
void mix(Mix how, const Field& below, const Field& layer, const Field& mask, float opacity);

}  // namespace knoll::terrain

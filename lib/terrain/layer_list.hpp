// A world file's `layers`: their description, and their compilation into a stack.
#pragma once

#include "terrain/eval/stack.hpp"

namespace knoll::terrain {

inline constexpr std::size_t most_layers = 64;

params::Param layer_list();

Stack compile_layers(const params::Value& list, Context context);

}  // namespace knoll::terrain

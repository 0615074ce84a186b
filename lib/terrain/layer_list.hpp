// A world file's `layers`: their description, and their compilation into a stack.
#pragma once

#include "terrain/eval/source.hpp"
#include "terrain/eval/stack.hpp"

namespace knoll::terrain {

inline constexpr std::size_t most_layers = 64;

/// Noises, shapes and filters.
const std::vector<SourceType>& layer_types();

params::Param layer_list();

Stack compile_layers(const params::Value& list, Context context);

}  // namespace knoll::terrain

// A kind of layer or of mask. A new one is a file, and a name in layer_types() or mask_types().
#pragma once

#include <string>
#include <vector>

#include "terrain/eval/node.hpp"

namespace knoll::terrain {

struct SourceType {
  enum class Joins : std::uint8_t {
    by_blend,      ///< a noise or shape: its `blend` key decides
    by_replacing,  ///< a filter that gives the new height
    by_adding,     ///< a filter that gives the change
  };

  std::string name;
  std::string help;
  std::vector<params::Param> keys;
  std::function<Node(const params::Value& settings, const Context& context)> compile;
  Joins joins = Joins::by_blend;
  params::Check check = nullptr;
};

/// The type that a variant's value names.
const SourceType& type_of(const params::Value& part, const std::vector<SourceType>& types);

/// A key for a height or a length that sliders should cover in the usual span of terrain.
params::Param height_key(std::string name, std::string help);
params::Param length_key(std::string name, std::string help);

/// Fails unless `min` is at most `max`, where both are given.
void check_min_max(const params::Value& part, const params::Fail& fail);

}  // namespace knoll::terrain

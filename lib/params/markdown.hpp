// Descriptions as reference pages.
#pragma once

#include <span>
#include <string>

#include "params/param.hpp"

namespace knoll::params {

/// A table of key, allowed values, default and meaning. Nested objects get dotted keys.
std::string markdown_table(std::span<const Param> params);

/// The root's table, then a section for each shared parameter and each of a variant's types.
std::string markdown_reference(const Param& root);

}  // namespace knoll::params

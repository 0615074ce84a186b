// Checks input against a description. Every function throws InputError with all the faults found.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "params/fault.hpp"
#include "params/param.hpp"
#include "params/value.hpp"

namespace knoll::params {

struct FileLimits {
  std::size_t max_bytes = std::size_t{256} * 1024;
  int max_depth = 32;
};

/// Reads JSON as people save it: comments, a byte-order mark, UTF-16, any letter case in keys and
/// names, numbers in quotes, 8.0 for 8, and a "$schema" key.
Value read_file(std::string_view bytes, const Param& description, const FileLimits& limits = {});

struct Node;

/// Reads the part of a parsed file that lies at `pointer`.
Value read_node(const Node& node, const Param& description, std::string pointer);

using Setting = std::pair<std::string, std::string>;

/// Reads decoded name=value pairs, as from a query string, against an object's description.
/// Lists and `numbers` are separated by commas.
Value read_settings(std::span<const Setting> settings, const Param& description);

}  // namespace knoll::params

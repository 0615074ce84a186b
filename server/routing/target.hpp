// A request's path and query.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "params/read.hpp"

namespace knoll::server {

/// With the escapes undone; always valid UTF-8.
struct Target {
  std::vector<std::string> segments;  ///< none for "/"
  std::vector<params::Setting> query;
};

/// Takes "/path?query" or a whole URL. Characters that browsers leave unescaped, such as [ and |,
/// are accepted. Throws params::InputError for a bad escape or bad UTF-8.
Target parse_target(std::string_view text);

/// Text made safe as a path segment or a query's value.
std::string url_escaped(std::string_view text);

/// The parts of `text` between separators, less empty ones and the spaces around each.
std::vector<std::string_view> split(std::string_view text, char separator);

}  // namespace knoll::server

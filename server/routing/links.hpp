// The URLs that replies advertise.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "params/read.hpp"

namespace knoll::server {

/// Makes the absolute URLs that a reply advertises. Safe to copy into a render.
struct Links {
  std::string base;  ///< scheme, host and any path prefix, with no final slash
  std::string world_id;
  std::string fingerprint;
  std::string seed;  ///< empty where it is the world file's own

  /// `path` starts with a slash and is kept as it is, so it may hold {z}.
  std::string to_site(std::string_view path) const { return base + std::string(path); }
  /// The URL of `path` under this world, with query(settings).
  std::string to_world(std::string_view path, std::span<const params::Setting> settings = {}) const;
  /// "?", then the settings escaped, the seed and v={fingerprint}.
  std::string query(std::span<const params::Setting> settings = {}) const;
};

/// The query parameters that a request gave, less `seed`, for passing on in a link.
std::vector<params::Setting> given_settings(const params::Value& query);

}  // namespace knoll::server

// World ids that hold the world itself: "~1", then its JSON as raw deflate in base64url.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace knoll::server {

inline bool is_inline_id(std::string_view id) { return id.starts_with('~'); }

std::string encode_inline_id(std::string_view json);

/// Throws params::InputError if the id is broken or holds more than `max_bytes`.
std::string decode_inline_id(std::string_view id, std::size_t max_bytes);

}  // namespace knoll::server

// Reading the request headers that choose among forms of one reply (RFC 9110).
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

namespace knoll::server {

bool accepts_gzip(std::string_view accept_encoding);

/// If-None-Match compares weakly, which ignores W/, and If-Match strongly.
enum class Comparison : bool { weak, strong };

/// Whether a list of entity tags names `etag` itself, as "*" does not.
bool lists_etag(std::string_view list, std::string_view etag, Comparison comparison);

struct ByteRange {
  std::size_t first;
  std::size_t size;  ///< 0 if the range cannot be satisfied
};

/// Nothing for a header to ignore: one that is malformed, in another unit or of several ranges.
std::optional<ByteRange> parse_range(std::string_view range, std::size_t total_size);

}  // namespace knoll::server

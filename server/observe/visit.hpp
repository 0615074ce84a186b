// What the logs and metrics are told of a request that is over.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace knoll::server {

/// Where a reply came from. A shared miss waited for a render that another request had started.
enum class Source : std::uint8_t { none, hit, miss, shared_miss };

struct Visit {
  std::string_view method;
  std::string_view target;
  std::string_view user_agent;
  std::optional<std::size_t> endpoint;  ///< the route's index, if one matched
  int status;
  std::size_t body_bytes;
  Source source;
  double seconds;
};

}  // namespace knoll::server

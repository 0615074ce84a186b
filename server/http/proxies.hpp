// Who the client is and what URL it used, as far as proxies can be believed.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "server/http/exchange.hpp"

namespace knoll::server {

class TrustedProxies {
 public:
  /// Addresses or CIDR ranges, in IPv4 or IPv6. Throws params::InputError for anything else.
  explicit TrustedProxies(std::span<const std::string> ranges);

  bool contains(std::string_view address) const;
  /// The nearest address in X-Forwarded-For that is not itself a trusted proxy, or the peer's.
  std::string client_address(const HttpRequest& request, const Peer& peer) const;

 private:
  struct Range {
    std::array<std::uint8_t, 16> address;  ///< IPv4 is mapped into IPv6
    int bits;
  };

  std::vector<Range> ranges_;
};

/// From Host, or from a trusted peer's Forwarded or X-Forwarded-Proto, -Host, -Port and -Prefix.
/// Throws params::InputError if they make no URL.
std::string base_url(const HttpRequest& request, const Peer& peer);

}  // namespace knoll::server

#include "server/http/proxies.hpp"

#include <arpa/inet.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <optional>

#include "params/text.hpp"
#include "server/routing/target.hpp"

namespace knoll::server {
namespace {

using Address = std::array<std::uint8_t, 16>;

std::optional<Address> parse_address(std::string_view text) {
  const std::string mapped = (text.find(':') == text.npos ? "::ffff:" : "") + std::string(text);
  Address address{};
  if (inet_pton(AF_INET6, mapped.c_str(), address.data()) != 1) return std::nullopt;
  return address;
}

std::string_view first_item(std::string_view list) {
  const std::vector<std::string_view> items = split(list, ',');
  return items.empty() ? "" : items.front();
}

/// A parameter of the first element of Forwarded (RFC 7239), or else the first of `legacy`.
std::string_view forwarded(const HttpRequest& request, std::string_view name,
                           std::string_view legacy) {
  if (!legacy.empty()) return first_item(legacy);
  for (const std::string_view pair : split(first_item(request.forwarded), ';')) {
    const std::size_t equals = pair.find('=');
    if (equals == pair.npos || !params::same_name(pair.substr(0, equals), name)) continue;
    const std::string_view value = pair.substr(equals + 1);
    return value.size() >= 2 && value.front() == '"' ? value.substr(1, value.size() - 2) : value;
  }
  return "";
}

void check_characters(const char* header, std::string_view text, std::string_view punctuation) {
  const auto is_allowed = [&](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 || punctuation.find(c) != text.npos;
  };
  if (text.size() > 1024 || !std::ranges::all_of(text, is_allowed)) {
    throw params::InputError(header, params::quote(text) + " cannot be part of a URL");
  }
}

std::string_view without_port(std::string_view host) {
  return host.ends_with(']') ? host : host.substr(0, host.rfind(':'));
}

std::string_view checked_port(std::string_view text) {
  std::uint16_t port = 0;
  const char* end = text.data() + text.size();
  if (std::from_chars(text.data(), end, port).ptr == end && port != 0) return text;
  throw params::InputError("X-Forwarded-Port", params::quote(text) + " is not from 1 to 65535");
}

}  // namespace

TrustedProxies::TrustedProxies(std::span<const std::string> ranges) {
  for (const std::string_view range : ranges) {
    const std::size_t slash = range.find('/');
    const int width = range.find(':') == range.npos ? 32 : 128;
    int bits = slash == range.npos ? width : -1;
    const char* end = range.data() + range.size();
    if (slash != range.npos && std::from_chars(&range[slash] + 1, end, bits).ptr != end) bits = -1;
    const std::optional<Address> address = parse_address(range.substr(0, slash));
    if (!address || bits < 0 || bits > width) {
      throw params::InputError(
          "trusted_proxies",
          params::quote(range) + " is not an address or a range like 10.0.0.0/8");
    }
    ranges_.push_back({*address, bits + 128 - width});
  }
}

bool TrustedProxies::contains(std::string_view address) const {
  const std::optional<Address> parsed = parse_address(address);
  if (!parsed) return false;
  return std::ranges::any_of(ranges_, [&bytes = *parsed](const Range& range) {
    for (int bit = 0; bit < range.bits; ++bit) {
      if (((range.address[bit / 8] ^ bytes[bit / 8]) & 0x80 >> bit % 8) != 0) return false;
    }
    return true;
  });
}

std::string TrustedProxies::client_address(const HttpRequest& request, const Peer& peer) const {
  std::string_view address = peer.address;
  std::vector<std::string_view> hops = split(request.forwarded_for, ',');
  for (; !hops.empty() && contains(address) && parse_address(hops.back()); hops.pop_back()) {
    address = hops.back();
  }
  return std::string(address);
}

std::string base_url(const HttpRequest& request, const Peer& peer) {
  std::string_view host = request.host.empty() ? peer.local_host : request.host;
  std::string_view prefix;
  std::string_view port;
  bool is_secure = false;
  if (peer.is_trusted) {
    const std::string_view named = forwarded(request, "host", request.forwarded_host);
    if (!named.empty()) host = named;
    // A port that the proxy gives with the host is the one that its client typed.
    if (without_port(named) == named) port = first_item(request.forwarded_port);
    is_secure = params::same_name(forwarded(request, "proto", request.forwarded_proto), "https");
    prefix = first_item(request.forwarded_prefix);
    while (prefix.starts_with('/')) prefix.remove_prefix(1);
    while (prefix.ends_with('/')) prefix.remove_suffix(1);
    check_characters("X-Forwarded-Prefix", prefix, "/-._~%");
  }
  check_characters("Host", host, ".:-_[]");
  std::string url = is_secure ? "https://" : "http://";
  url += port.empty() ? host : without_port(host);
  if (!port.empty() && port != (is_secure ? "443" : "80"))
    url.append(":").append(checked_port(port));
  if (!prefix.empty()) url.append("/").append(prefix);
  return url;
}

}  // namespace knoll::server

#include "server/http/negotiation.hpp"

#include <algorithm>
#include <charconv>
#include <limits>

#include "params/text.hpp"
#include "server/routing/target.hpp"

namespace knoll::server {
namespace {

/// A number too large to hold reads as the largest.
std::optional<std::size_t> parse_position(std::string_view digits) {
  std::size_t position = std::numeric_limits<std::size_t>::max();
  const char* end = digits.data() + digits.size();
  if (digits.empty() || std::from_chars(digits.data(), end, position).ptr != end) {
    return std::nullopt;
  }
  return position;
}

}  // namespace

bool accepts_gzip(std::string_view accept_encoding) {
  bool accepts_any = false;
  for (const std::string_view item : split(accept_encoding, ',')) {
    const std::vector<std::string_view> parts = split(item, ';');
    if (parts.empty()) continue;
    const bool is_wanted = parts.size() < 2 || parts[1].find_first_of("123456789") != parts[1].npos;
    if (params::same_name(parts[0], "gzip") || params::same_name(parts[0], "x-gzip")) {
      return is_wanted;
    }
    if (parts[0] == "*") accepts_any = is_wanted;
  }
  return accepts_any;
}

bool lists_etag(std::string_view list, std::string_view etag, Comparison comparison) {
  return std::ranges::any_of(split(list, ','), [&](std::string_view item) {
    return item.substr(comparison == Comparison::weak && item.starts_with("W/") ? 2 : 0) == etag;
  });
}

std::optional<ByteRange> parse_range(std::string_view range, std::size_t total_size) {
  constexpr std::string_view unit = "bytes=";
  const std::size_t dash = range.find('-');
  if (!params::same_name(range.substr(0, unit.size()), unit) || dash == range.npos) {
    return std::nullopt;
  }
  const std::string_view before = range.substr(unit.size(), dash - unit.size());
  const std::string_view after = range.substr(dash + 1);
  const std::optional<std::size_t> first = parse_position(before);
  const std::optional<std::size_t> last = parse_position(after);
  if (before.empty() && last) {
    const std::size_t size = std::min(*last, total_size);
    return ByteRange{total_size - size, size};
  }
  if (!first || (!after.empty() && (!last || *last < *first))) return std::nullopt;
  if (*first >= total_size) return ByteRange{0, 0};
  return ByteRange{*first, std::min(last.value_or(total_size), total_size - 1) - *first + 1};
}

}  // namespace knoll::server

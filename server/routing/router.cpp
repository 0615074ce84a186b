#include "server/routing/router.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "server/routing/target.hpp"

namespace knoll::server {
namespace {

/// A variable runs to the last place where the literal after it appears, so that "1.5.png" reads as
/// a bad row and not as a bad extension.
bool match_segment(std::string_view pattern, std::string_view text,
                   std::vector<params::Setting>& variables) {
  const std::string_view lead = pattern.substr(0, pattern.find('{'));
  if (!text.starts_with(lead)) return false;
  pattern.remove_prefix(lead.size());
  text.remove_prefix(lead.size());
  while (!pattern.empty()) {
    const std::size_t close = pattern.find('}');
    const std::string_view name = pattern.substr(1, close - 1);
    pattern.remove_prefix(close + 1);
    const std::string_view literal = pattern.substr(0, pattern.find('{'));
    const std::size_t end = text.rfind(literal);
    if (end == std::string_view::npos || end == 0) return false;
    variables.emplace_back(name, text.substr(0, end));
    pattern.remove_prefix(literal.size());
    text.remove_prefix(end + literal.size());
  }
  return text.empty();
}

bool names_a_world(std::span<const std::string> segments) {
  return segments.size() >= 2 && segments[0] == "worlds";
}

}  // namespace

Router::Router(Routes routes) {
  for (Route& route : routes) {
    if (route.in_world) route.query.push_back(params::seed("seed", "Replaces the world's seed."));
    const std::vector<std::string_view> segments = split(route.pattern, '/');
    endpoints_.push_back({route,
                          endpoints_.size(),
                          {segments.begin(), segments.end()},
                          params::object("path", route.path, ""),
                          params::object("query", route.query, "")});
  }
}

std::optional<Match> Router::match(Method method, std::span<const std::string> segments) const {
  Match found{};
  if (names_a_world(segments)) {
    found.world_id = segments[1];
    segments = segments.subspan(2);
  }
  for (const Endpoint& endpoint : endpoints_) {
    // A world's own page has no path below the prefix, and "/" is the viewer.
    const bool needs_prefix = endpoint.route.in_world && endpoint.segments.empty();
    const bool fits_prefix = found.world_id ? endpoint.route.in_world : !needs_prefix;
    if (endpoint.route.method != method || !fits_prefix) continue;
    found.variables.clear();
    const auto fits = [&](const std::string& pattern, const std::string& segment) {
      return match_segment(pattern, segment, found.variables);
    };
    if (std::ranges::equal(endpoint.segments, segments, fits)) {
      found.endpoint = &endpoint;
      return found;
    }
  }
  return std::nullopt;
}

std::string Router::explain_miss(std::span<const std::string> segments) const {
  const bool in_world = names_a_world(segments);
  const std::span<const std::string> rest = segments.subspan(in_world ? 2 : 0);
  // Compare first segments alone: the variables after them say little about what was meant.
  std::vector<std::string> heads;
  for (const Endpoint& endpoint : endpoints_) {
    if (endpoint.segments.empty() || (in_world && !endpoint.route.in_world)) continue;
    heads.push_back(endpoint.segments.front());
  }
  const std::optional<std::string> head = params::nearest(rest.empty() ? "" : rest.front(), heads);
  std::vector<std::string> patterns;
  for (const Endpoint& endpoint : endpoints_) {
    const std::string& pattern = endpoint.route.pattern;
    const bool is_near = !endpoint.segments.empty() && endpoint.segments.front() == head;
    if (is_near && std::ranges::count(patterns, pattern) == 0) patterns.push_back(pattern);
  }
  const std::string hint =
      head ? fmt::format("; did you mean {}?", fmt::join(patterns, " or ")) : ".";
  return fmt::format("no route matches {}{} GET /openapi.json lists them all",
                     params::quote(fmt::format("/{}", fmt::join(segments, "/"))), hint);
}

}  // namespace knoll::server

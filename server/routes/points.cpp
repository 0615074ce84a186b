#include "server/routes/points.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <optional>

#include "server/routing/planner.hpp"

namespace knoll::server {
namespace {

using params::Param;

/// Nothing unless the body is strict JSON with no fault, as a program would write it. That reads
/// several times faster, and in a fraction of the memory, than it would as a described file.
std::optional<PointList> read_plain(std::string_view body, const std::vector<Param>& keys) {
  if (std::ranges::count(body, ':') != 1) return std::nullopt;
  const auto json = nlohmann::json::parse(body, nullptr, false);
  if (!json.is_object() || json.empty() || !json.front().is_array()) return std::nullopt;
  const auto key = std::ranges::find(keys, json.begin().key(), &Param::name);
  if (key == keys.end()) return std::nullopt;
  const Param& shape = key->members().front();
  const double reach = shape.members().front().max;
  PointList list{key->name, {}};
  for (const nlohmann::json& point : json.front()) {
    const auto size = static_cast<double>(point.size());
    if (!point.is_array() || size < shape.min || size > shape.max) return std::nullopt;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (axis < point.size() && !point[axis].is_number()) return std::nullopt;
      const double coordinate = axis < point.size() ? point[axis].get<double>() : 0;
      if (std::abs(coordinate) > reach) return std::nullopt;
      list.axes[axis].push_back(coordinate);
    }
  }
  return list;
}

PointList read_described(std::string_view body, const std::vector<Param>& keys,
                         const params::FileLimits& limits) {
  const params::Value file = params::read_file(body, params::object("body", keys, ""), limits);
  if (std::ranges::count(file.items, true, &params::Value::given) != 1) {
    std::vector<std::string> names(keys.size());
    std::ranges::transform(keys, names.begin(), &Param::name);
    throw params::InputError("",
                             fmt::format("the body needs one key: {}", fmt::join(names, " or ")));
  }
  const params::Value& points = *std::ranges::find(file.items, true, &params::Value::given);
  PointList list{points.name, {}};
  for (const params::Value& point : points.items) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      list.axes[axis].push_back(axis < point.items.size() ? point.items[axis].number() : 0);
    }
  }
  return list;
}

}  // namespace

Param point_list(std::string name, std::size_t fewest_axes, std::size_t most_axes, double reach,
                 const std::string& help) {
  Param point = params::list("", params::number("", -reach, reach, ""), fewest_axes, most_axes, "");
  return params::list(std::move(name), std::move(point), 0, most_points,
                      help + " The server's `max_points` limits how many.");
}

PointList read_points(const Request& request, const std::vector<Param>& keys) {
  const Config& config = request.planner.config;
  const std::string_view body = request.body;
  // Punctuation shows a body to be far too long before reading it takes many times its size.
  const auto count = [&](char c) { return static_cast<std::size_t>(std::ranges::count(body, c)); };
  const std::size_t most = config.max_points + 1000;
  if (count('[') + count('{') > most || count(',') > 3 * most) {
    throw params::InputError(
        "", fmt::format("the body is over the limit of {} points, or of {} levels of nesting",
                        config.max_points, config.world_file.max_depth));
  }
  std::optional<PointList> list = read_plain(body, keys);
  if (!list)
    list = read_described(body, keys, {config.max_body_bytes, config.world_file.max_depth});
  check_point_count(request, '/' + list->key, list->axes[0].size());
  return std::move(*list);
}

void check_point_count(const Request& request, const std::string& pointer, std::size_t count) {
  const std::size_t limit = request.planner.config.max_points;
  if (count > limit) {
    throw params::InputError(
        pointer, fmt::format("asks for {} points, over the limit of {} a request", count, limit));
  }
}

}  // namespace knoll::server

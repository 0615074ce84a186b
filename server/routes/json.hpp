// What the routes that answer in JSON share.
#pragma once

#include <functional>
#include <span>
#include <string>

#include "server/routes/route.hpp"

namespace knoll::server {

inline constexpr const char* json_type = "application/json";
/// The most that the max_points setting can allow.
inline constexpr int most_points = 10'000'000;

/// The shortest text that reads back, as a double, to exactly this value.
std::string json_number(double number);
std::string json_array(std::span<const double> numbers);
std::string json_array(std::span<const float> numbers);

inline Plan json_plan(double cost, std::function<std::string()> render) {
  return {json_type, cost, std::move(render), Gzip::when_accepted};
}

/// Describes `footprint`, with 0 as its default.
params::Param footprint_param();

/// Describes a body's list of points, each of `axes` numbers within `reach` of 0.
params::Param point_list(std::string name, std::size_t axes, double reach, std::string help);

/// Throws params::InputError, naming `value`, if `count` is over the server's limit of points.
void check_point_count(const Request& request, const params::Value& value, std::size_t count);

}  // namespace knoll::server

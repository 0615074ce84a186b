// What the routes that answer in JSON share.
#pragma once

#include <functional>
#include <span>
#include <string>

#include "server/routing/route.hpp"

namespace knoll::server {

inline constexpr const char* json_type = "application/json";

/// The shortest text that reads back, as a double, to exactly this value.
std::string json_number(double number);
std::string json_array(std::span<const double> numbers);
std::string json_array(std::span<const float> numbers);

inline Plan json_plan(double cost, std::function<std::string()> render) {
  return {json_type, cost, std::move(render), Gzip::when_accepted};
}

/// Describes `footprint`, with 0 as its default.
params::Param footprint_param();

}  // namespace knoll::server

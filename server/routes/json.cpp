#include "server/routes/json.hpp"

#include <fmt/format.h>

#include "server/site/site.hpp"

namespace knoll::server {

std::string json_array(std::span<const double> numbers) {
  return fmt::format("[{}]", fmt::join(numbers, ","));
}

std::string json_array(std::span<const float> numbers) {
  return json_array(std::vector<double>(numbers.begin(), numbers.end()));
}

params::Param point_list(std::string name, std::size_t axes, double reach, std::string help) {
  return params::list(std::move(name), params::numbers("", axes, -reach, reach, ""), 0, 10'000'000,
                      std::move(help));
}

void check_point_count(const Request& request, const params::Value& value, std::size_t count) {
  const std::size_t limit = request.site.config.max_points;
  if (count > limit) {
    throw params::InputError(
        value.pointer, fmt::format("{} is over the limit of {} points a request", count, limit));
  }
}

}  // namespace knoll::server

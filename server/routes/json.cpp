#include "server/routes/json.hpp"

#include <fmt/format.h>

#include <cmath>

#include "server/site/site.hpp"

namespace knoll::server {

std::string json_number(double number) {
  // Many parsers read -0 as an integer, which has no sign.
  return number == 0 && std::signbit(number) ? "-0.0" : fmt::format("{}", number);
}

std::string json_array(std::span<const double> numbers) {
  std::string text = "[";
  for (const double number : numbers)
    text.append(text.size() > 1 ? "," : "") += json_number(number);
  return text + ']';
}

std::string json_array(std::span<const float> numbers) {
  return json_array(std::vector<double>(numbers.begin(), numbers.end()));
}

params::Param footprint_param() {
  return params::number("footprint", 0, 1e9, "The finest detail wanted; 0 keeps every octave.")
      .in("m")
      .otherwise("0");
}

params::Param point_list(std::string name, std::size_t axes, double reach, std::string help) {
  return params::list(std::move(name), params::numbers("", axes, -reach, reach, ""), 0, most_points,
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

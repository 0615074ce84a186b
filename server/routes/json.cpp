#include "server/routes/json.hpp"

#include <fmt/format.h>

#include <cmath>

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

}  // namespace knoll::server

#include "server/routes/json.hpp"

#include <fmt/compile.h>

#include <cmath>

namespace knoll::server {
namespace {

bool is_negative_zero(double number) { return number == 0 && std::signbit(number); }

/// Typed clients refuse 256.0 where they expect 256.
void drop_fractions(Json& json) {
  if (json.is_structured()) {
    for (Json& item : json) drop_fractions(item);
  } else if (json.is_number_float()) {
    const double number = json;
    if (number == std::floor(number) && std::abs(number) < 1e16 && !is_negative_zero(number))
      json = static_cast<std::int64_t>(number);
  }
}

void append_number(std::string& text, double number) {
  // Many parsers read -0 as an integer, which has no sign.
  if (is_negative_zero(number)) {
    text += "-0.0";
    return;
  }
  std::array<char, 32> digits{};
  text.append(digits.data(), fmt::format_to(digits.data(), FMT_COMPILE("{}"), number));
}

template <class Number>
std::string array_of(std::span<const Number> numbers) {
  std::string text = "[";
  for (const double number : numbers) {
    if (text.size() > 1) text += ',';
    append_number(text, number);
  }
  text += ']';
  return text;
}

}  // namespace

std::string json_text(Json json) {
  drop_fractions(json);
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

JsonObject& JsonObject::add(Json members) {
  for (auto member = members.begin(); member != members.end(); ++member) {
    add_text(member.key(), json_text(std::move(member.value())));
  }
  return *this;
}

JsonObject& JsonObject::add_text(std::string_view key, std::string_view text) {
  if (text_.size() > 1) text_ += ',';
  text_.append(json_text(key)).append(":");
  text_.reserve(text_.size() + text.size() + 256);
  text_.append(text);
  return *this;
}

std::string JsonObject::finish() { return std::move(text_ += '}'); }

std::string json_number(double number) {
  std::string text;
  append_number(text, number);
  return text;
}

std::string json_array(std::span<const double> numbers) { return array_of(numbers); }

std::string json_array(std::span<const float> numbers) { return array_of(numbers); }

params::Param footprint_param() {
  return params::number("footprint", 0, 1e9, "The finest detail wanted; 0 keeps every octave.")
      .in("m")
      .otherwise("0");
}

}  // namespace knoll::server

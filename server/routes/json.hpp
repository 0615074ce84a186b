// What the routes that answer in JSON share.
#pragma once

#include <functional>
#include <nlohmann/json.hpp>
#include <span>
#include <string>
#include <string_view>

#include "server/routing/route.hpp"

namespace knoll::server {

using Json = nlohmann::ordered_json;

inline constexpr const char* json_type = "application/json";

/// With no white space, and whole numbers written with no fraction.
std::string json_text(Json json);

/// An object, some of whose members are bulk arrays: too long to hold as Json, and so written
/// straight to text.
class JsonObject {
 public:
  /// Adds each member of an object.
  JsonObject& add(Json members);
  /// `text` must be valid JSON.
  JsonObject& add_text(std::string_view key, std::string_view text);
  std::string finish();

 private:
  std::string text_ = "{";
};

/// The shortest text that reads back, as a double, to exactly this value.
std::string json_number(double number);
std::string json_array(std::span<const double> numbers);
std::string json_array(std::span<const float> numbers);

/// A bulk array with one element for each item. `text_of` must give valid JSON.
template <class Items, class TextOf>
std::string json_list(const Items& items, TextOf text_of) {
  std::string text = "[";
  for (const auto& item : items) text.append(text.size() > 1 ? "," : "") += text_of(item);
  text += ']';
  return text;
}

/// A list of points, each an array of numbers.
template <class Points>
std::string json_points(const Points& points) {
  return json_list(points, [](const auto& point) { return json_array(point); });
}

/// Of one number in a bulk array, with its share of gzip, in the units of terrain::Cost.
inline constexpr double cost_of_printing = 60;

inline Plan json_plan(const terrain::Cost& cost,
                      std::function<std::string(const terrain::Call&)> render) {
  return {json_type, cost, std::move(render)};
}

/// Describes `footprint`, with 0 as its default.
params::Param footprint_param();

}  // namespace knoll::server

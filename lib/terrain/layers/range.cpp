// Filters that move or limit the range of heights.
#include <cmath>

#include "terrain/layers/height_map.hpp"

namespace knoll::terrain {
namespace {

using namespace params;

Param span_key(std::string name, std::string help) {
  return numbers(std::move(name), 2, -1e7, 1e7, std::move(help)).in("m").usually(-2000, 5000);
}

void check_remap(const Value& remap, const Fail& fail) {
  const Value& from = remap["from"];
  if (from.present && std::abs(from.numbers[1] - from.numbers[0]) < 1e-6) {
    fail(from, "must be two different heights");
  }
}

Node compile_remap(const Value& settings, const Context&) {
  const std::vector<double>& from = settings["from"].numbers;
  const std::vector<double>& to = settings["to"].numbers;
  const auto slope = static_cast<float>((to[1] - to[0]) / (from[1] - from[0]));
  const bool clamps = settings["clamp"].flag();
  const auto low = static_cast<float>(clamps ? std::min(to[0], to[1]) : -1e9);
  const auto high = static_cast<float>(clamps ? std::max(to[0], to[1]) : 1e9);
  return height_map(
      [=, start = static_cast<float>(from[0]), end = static_cast<float>(to[0])](float height) {
        const float mapped = end + (height - start) * slope;
        const float held = between(mapped, low, high);
        return Mapped{held, held == mapped ? slope : 0};
      },
      !clamps);
}

Node compile_clamp(const Value& settings, const Context&) {
  return clamp_heights(settings["min"].present ? settings["min"].real() : -1e9F,
                       settings["max"].present ? settings["max"].real() : 1e9F);
}

}  // namespace

Node clamp_heights(float low, float high) {
  return height_map(
      [=](float height) {
        const float held = between(height, low, high);
        return Mapped{held + 0.0F, held == height ? 1.0F : 0.0F};  // adding 0 turns -0 into 0
      },
      false);
}

SourceType remap_type() {
  return {"remap",
          "Stretches heights along a straight line.",
          {span_key("from", "Two heights.").otherwise("0,1"),
           span_key("to", "What they become.").otherwise("0,1"),
           flag("clamp", "Hold the result within `to`.")},
          compile_remap,
          SourceType::Joins::by_replacing,
          check_remap};
}

SourceType clamp_type() {
  return {"clamp",
          "Cuts off heights beyond a floor or a ceiling.",
          {height_key("min", "The floor, if any."), height_key("max", "The ceiling, if any.")},
          compile_clamp,
          SourceType::Joins::by_replacing,
          check_min_max};
}

}  // namespace knoll::terrain

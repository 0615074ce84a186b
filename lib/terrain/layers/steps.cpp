// Filters that cut the ground into steps.
#include <cmath>

#include "terrain/layers/height_map.hpp"

namespace knoll::terrain {
namespace {

using namespace params;

std::vector<Param> step_keys(std::string default_step, Param own) {
  return {length_key("step", "The height of one step.").otherwise(std::move(default_step)),
          height_key("base", "The height of one of the steps.").otherwise("0"), std::move(own)};
}

Node compile_terrace(const Value& settings, const Context&) {
  const float step = settings["step"].real();
  const float base = settings["base"].real();
  const float sharpness = settings["sharpness"].real();
  // The share of each step's slope that its riser takes; the treads keep a little of the rest.
  const float riser = greater(1 - sharpness, 1e-3F);
  const float flatness = lesser(sharpness * 1.25F, 1);
  return height_map(
      [=](float height) {
        const float steps = (height - base) / step;
        const float whole = std::floor(steps);
        const float part = steps - whole;
        const float t = saturate((part - 0.5F) / riser + 0.5F);
        return Mapped{base + step * (whole + part + flatness * (smoothstep(t) - part)),
                      1 + flatness * (smoothstep_slope(t) / riser - 1)};
      },
      true);
}

Node compile_quantize(const Value& settings, const Context&) {
  const float step = settings["step"].real();
  const float base = settings["base"].real();
  const float nudge = settings["mode"].text == "nearest" ? 0.5F : 0;
  const float sign = settings["mode"].text == "ceil" ? -1 : 1;
  return height_map(
      [=](float height) {
        return Mapped{base + step * sign * std::floor(sign * (height - base) / step + nudge), 0};
      },
      false);
}

}  // namespace

SourceType terrace_type() {
  return {"terrace", "Benches and cliffs, with no break in the ground.",
          step_keys("100", number("sharpness", 0, 1, "0 changes nothing; 1 makes the cliffs sheer.")
                               .otherwise("0.6")),
          compile_terrace, SourceType::Joins::by_replacing};
}

SourceType quantize_type() {
  return {
      "quantize", "Rounds heights to whole steps.",
      step_keys(
          "1",
          choice("mode", {"nearest", "floor", "ceil"}, "Which way to round.").otherwise("nearest")),
      compile_quantize, SourceType::Joins::by_replacing};
}

}  // namespace knoll::terrain

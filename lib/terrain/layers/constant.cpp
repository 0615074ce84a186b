// The same height everywhere.
#include <cmath>

#include "terrain/eval/arithmetic.hpp"
#include "terrain/eval/source.hpp"

namespace knoll::terrain {

SourceType constant_type() {
  return {"constant",
          "The same value everywhere.",
          {height_key("value", "The value.").otherwise("0")},
          [](const params::Value& settings, const Context&) {
            const float value = settings["value"].real();
            return Node{[value](const Ground&, const Field& out) { fill(out, value); },
                        {.maps_heights = true, .amplitude_m = std::abs(value)}};
          }};
}

}  // namespace knoll::terrain

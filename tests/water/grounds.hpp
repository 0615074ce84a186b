// Layers to put a drainage layer over. Each list ends with a comma.
#pragma once

#include <string>

namespace knoll::test {

inline const std::string island = R"({"type": "constant", "value": -60},
    {"type": "mountain", "height": 900, "radius": 6000},
    {"type": "perlin", "frequency": 0.0004, "amplitude": 120, "fractal": {"type": "fbm"}},)";

/// Land and sea, about 100 km apart.
inline const std::string countries = R"({"type": "constant", "value": 500},
    {"type": "perlin", "frequency": 1e-5, "amplitude": 2000, "fractal": {"type": "fbm"}},)";

/// Mountains with no sea anywhere.
inline const std::string uplands = R"({"type": "constant", "value": 3000},
    {"type": "perlin", "frequency": 5e-5, "amplitude": 900, "fractal": {"type": "fbm"}},)";

/// For a sphere. Nearly all of it is land, so that any place will do.
inline const std::string continents = R"({"type": "constant", "value": 2000},
    {"type": "perlin", "frequency": 4e-7, "amplitude": 2500, "fractal": {"type": "fbm"}},)";

inline std::string drainage(const std::string& keys = "") {
  return R"({"type": "drainage")" + (keys.empty() ? "" : ", " + keys) + "}";
}

}  // namespace knoll::test

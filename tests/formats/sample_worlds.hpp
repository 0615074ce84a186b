// Small worlds for the tests of formats.
#pragma once

#include <memory>
#include <string_view>

#include "world/world.hpp"

namespace knoll::test {

/// Rough at every scale from 100 km to 3 m, with no symmetry, and about half under the sea.
inline world::World rough_world(const std::string& surface = "plane") {
  const std::string file = R"({"surface": ")" + surface + R"(", "range": [-4000, 4000],
    "layers": [{"type": "perlin", "frequency": 1e-5, "amplitude": 2000,
                "fractal": {"type": "fbm", "octaves": 16, "gain": 0.55}}],
    "materials": [{"name": "low", "color": "#803000"},
                  {"name": "high", "color": "#ffffff", "mask": [{"type": "height", "min": 0}]}]})";
  return {std::make_shared<world::Definition>(file), "7"};
}

inline float height_at(const world::World& world, double x, double z, double footprint = 0) {
  return world.terrain().heights(terrain::Places::points({&x, 1}, {&z, 1}, footprint)).front();
}

template <class Number>
Number number_at(std::string_view file, std::size_t offset) {
  Number number;
  file.substr(offset, sizeof number).copy(reinterpret_cast<char*>(&number), sizeof number);
  return number;
}

}  // namespace knoll::test

// What the benchmarks share. Each is reported as a ratio to the baseline of the same run.
#pragma once

#include <benchmark/benchmark.h>

#include <cstdint>
#include <span>
#include <string>

namespace knoll::bench {

/// Eight octaves of Perlin noise, about one wavelength to a zoom 12 tile.
inline constexpr const char* benchmark_world = R"({
  "seed": 1, "range": [0, 2500],
  "layers": [
    {"type": "constant", "value": 1200},
    {"type": "perlin", "frequency": 0.0001, "amplitude": 600,
     "fractal": {"type": "fbm", "octaves": 8}}]})";

/// Also reports this benchmark's time over that of the one called `other`.
inline void compare_with(benchmark::State& state, const std::string& other) {
  state.SetLabel("against " + other);
}

/// Prints the cases whose time for a unit of declared cost is furthest from the median, or all.
void report_costs(bool lists_all);

/// A square of RGB pixels, written by libpng with every setting at its default.
std::string default_libpng(std::span<const std::uint8_t> pixels, int side);

}  // namespace knoll::bench

// What one octave of each noise costs a sample, at scattered points on a plane and on a sphere.
#include <fmt/format.h>

#include "math/hash.hpp"
#include "tests/bench/bench.hpp"
#include "tests/terrain/catalogue.hpp"
#include "world/world.hpp"

namespace knoll::bench {
namespace {

constexpr int points = 16384;
constexpr int octaves = 16;

void time_layers(benchmark::State& state, const std::string& surface, const std::string& layers) {
  const world::World world(std::make_shared<world::Definition>(fmt::format(
                               R"({{"surface": "{}", "layers": [{}]}})", surface, layers)),
                           "0");
  // A coarse grid, turned so that it takes no shortcut, costs less to place on a sphere than a
  // list.
  std::vector<double> axis(128);
  for (std::size_t i = 0; i < axis.size(); ++i)
    axis[i] = 1e6 * math::unit_interval(math::mix(1, i));
  std::vector<float> heights(points);
  for ([[maybe_unused]] auto _ : state) {
    world.terrain().sample(terrain::Places::grid(axis, axis, 0), {.heights = heights});
  }
  state.counters["ns an octave a sample"] = {
      points * octaves * 1e-9,
      benchmark::Counter::kIsIterationInvariantRate | benchmark::Counter::kInvert};
}

const bool registered = [] {
  const std::string keys = fmt::format(
      R"("rotation": 10, "fractal": {{"type": "fbm", "octaves": {}, "lacunarity": 1.2}})", octaves);
  for (const test::Variety& noise : test::varieties_of(terrain::noise_types())) {
    if (noise.type == "phasor" && noise.name != "phasor/sine") continue;
    for (const std::string surface : {"plane", "sphere"}) {
      if (surface == "sphere" && !test::fits_sphere(noise)) continue;
      benchmark::RegisterBenchmark(fmt::format("noise/{}/{}", noise.name, surface).c_str(),
                                   time_layers, surface, noise.json(keys));
    }
  }
  return true;
}();

}  // namespace
}  // namespace knoll::bench

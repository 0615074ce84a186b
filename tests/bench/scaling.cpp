// How time grows with samples and octaves, and shrinks with threads.
#include <fmt/format.h>

#include <stdexcept>

#include "server/render/local_client.hpp"
#include "tests/bench/bench.hpp"
#include "tests/support/process.hpp"

namespace knoll::bench {
namespace {

void time_route(benchmark::State& state, const std::string& world, const std::string& target) {
  const test::TempDir folder;
  const server::LocalClient client({.world = folder.write("world.json", world)});
  for ([[maybe_unused]] auto _ : state) client.get(target);
}

/// A terrarium chunk of that many samples a side. 810 squared is ten times 256 squared.
void samples(benchmark::State& state) {
  time_route(state, benchmark_world,
             fmt::format("/chunks/0/0.png?spacing=38&size={}", state.range(0) - 1));
  if (state.range(0) != 256) compare_with(state, "scaling/samples/256");
}
BENCHMARK(samples)->Name("scaling/samples")->Arg(256)->Arg(810);

/// As f32, so that no encoding hides the noise, with every octave kept.
void octaves(benchmark::State& state) {
  const std::string world = fmt::format(
      R"({{"layers": [{{"type": "perlin", "frequency": 0.0001, "amplitude": 600,
                        "fractal": {{"type": "fbm", "octaves": {}}}}}]}})",
      state.range(0));
  time_route(state, world, "/tiles/24/8000000/8000000.f32?footprint=0");
  if (state.range(0) != 2) compare_with(state, "scaling/octaves/2");
}
BENCHMARK(octaves)->Name("scaling/octaves")->Arg(2)->Arg(20);

/// The whole command, from its start to a finished file on disk.
void time_export(benchmark::State& state, const std::string& name, test::Arguments arguments) {
  const test::TempDir folder;
  arguments.back() = folder / arguments.back();
  arguments.insert(arguments.end(),
                   {"--world", "planet", "--threads", std::to_string(state.range(0))});
  for ([[maybe_unused]] auto _ : state) {
    const test::Run run = test::run_knoll(arguments);
    if (run.status != 0) throw std::runtime_error(run.err);
  }
  if (state.range(0) == 1) compare_with(state, name + "/2");
}

void export_pyramid(benchmark::State& state) {
  time_export(state, "export/pyramid", {"export", "--zoom", "0-4", "-o", "planet.mbtiles"});
}
BENCHMARK(export_pyramid)->Name("export/pyramid")->DenseRange(1, 2)->Iterations(1);

void export_raster(benchmark::State& state) {
  time_export(state, "export/raster",
              {"export", "--samples", "4097", "--spacing", "500", "-o", "planet.png"});
}
BENCHMARK(export_raster)->Name("export/raster")->DenseRange(1, 2)->Iterations(1);

}  // namespace
}  // namespace knoll::bench

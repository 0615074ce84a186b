// Cold tiles: every request is rendered.
#include <fmt/format.h>

#include <cmath>
#include <stdexcept>

#include "formats/height_code.hpp"
#include "formats/png.hpp"
#include "grid/grid.hpp"
#include "math/mercator.hpp"
#include "server/render/local_client.hpp"
#include "tests/bench/bench.hpp"
#include "tests/formats/decoded_png.hpp"
#include "tests/support/server.hpp"
#include "world/view.hpp"

namespace knoll::bench {
namespace {

std::string benchmark_tile(int number) {
  return fmt::format("/worlds/bench/tiles/12/{}/{}.png?footprint=0", (2048 + number) % 4096,
                     2048 + number / 4096);
}

const std::string& benchmark_folder() {
  static const test::TempDir folder;
  static const std::string file = folder.write("bench.json", benchmark_world);
  return folder.path();
}

const server::LocalClient& local_client() {
  static const server::LocalClient client({.worlds = benchmark_folder()});
  return client;
}

/// Over 16 tiles, against default libpng on the same pixels.
void count_sizes(benchmark::State& state) {
  static const std::array<double, 2> bytes = [] {
    std::array<double, 2> sums{};
    for (int number = 0; number < 16; ++number) {
      const std::string file = local_client().get(benchmark_tile(number)).body;
      sums[0] += file.size();
      sums[1] += default_libpng(test::decoded_png(file).bytes, 256).size();
    }
    return sums;
  }();
  state.counters["kB"] = bytes[0] / 16 / 1000;
  state.counters["size/libpng"] = bytes[0] / bytes[1];
}

/// A server with no reply cache, which the benchmarks share.
template <int Threads>
const test::Server& uncached_server() {
  static const test::Server server({"--threads", std::to_string(Threads), "--io-threads", "1",
                                    "--cache-mb", "0", "--worlds", benchmark_folder()});
  return server;
}

/// The size of the reply's body.
std::size_t fetch(test::Client& client, const std::string& target) {
  const test::Reply reply = client.get(target);
  if (reply.status != 200) throw std::runtime_error(reply.body);
  return reply.body.size();
}

/// One request at a time on one connection, to a server with one render thread.
void tile_over_http(benchmark::State& state) {
  test::Client client = uncached_server<1>().connect();
  int number = 0;
  for ([[maybe_unused]] auto _ : state) fetch(client, benchmark_tile(number++));
  count_sizes(state);
}
BENCHMARK(tile_over_http)->Name("tile/http")->Iterations(300);

/// The same with a second request always waiting, as from a map, so that no thread has to be woken.
void tile_over_http_busy(benchmark::State& state) {
  const test::Server& server = uncached_server<1>();
  std::array<test::Client, 2> clients = {server.connect(), server.connect()};
  int number = 0;
  for (const test::Client& client : clients) client.send_request("GET", benchmark_tile(number++));
  for ([[maybe_unused]] auto _ : state) {
    test::Client& client = clients[number % 2];
    const test::Reply reply = client.receive();
    if (reply.status != 200) throw std::runtime_error(reply.body);
    client.send_request("GET", benchmark_tile(number++));
  }
  for (test::Client& client : clients) client.receive();
}
BENCHMARK(tile_over_http_busy)->Name("tile/http_two_clients")->Iterations(300);

void tile_in_process(benchmark::State& state) {
  int number = 0;
  for ([[maybe_unused]] auto _ : state) local_client().get(benchmark_tile(number++));
}
BENCHMARK(tile_in_process)->Name("tile/in_process");

void tile_encoding(benchmark::State& state) {
  const std::string f32 =
      local_client().get("/worlds/bench/tiles/12/2048/2048.f32?footprint=0").body;
  std::vector<float> heights(256 * 256);
  f32.copy(reinterpret_cast<char*>(heights.data()), f32.size());
  for ([[maybe_unused]] auto _ : state) {
    std::string file;
    formats::PngWriter png(256, 256, formats::Pixel::rgb, formats::sink_into(file));
    for (std::size_t at = 0; at < heights.size(); at += 256) {
      pack_heights({&heights[at], 256}, formats::HeightCode::terrarium(), png.row());
      png.add_row();
    }
  }
  compare_with(state, "tile/in_process");
}
BENCHMARK(tile_encoding)->Name("tile/encoding_alone");

/// The tile that holds the planet's suggested view, which is over its most rugged land.
std::string planet_target(int zoom, const std::string& query) {
  static const world::View view =
      world::suggest_view(*server::LocalClient({.world = "planet"}).world());
  const auto index = [&](double metres) {
    return static_cast<int>(std::ldexp(metres / math::circumference_m + 0.5, zoom));
  };
  return fmt::format("/worlds/planet/tiles/{}/{}/{}.png?{}", zoom,
                     index(math::x_of_longitude(view.lon)), index(math::z_of_latitude(view.lat)),
                     query);
}

/// The first request, which compiles the world, is not timed.
void fetch_again(benchmark::State& state, int threads, const std::string& target) {
  test::Client client = (threads == 1 ? uncached_server<1>() : uncached_server<2>()).connect();
  state.counters["kB"] = fetch(client, target) / 1000.0;
  for ([[maybe_unused]] auto _ : state) fetch(client, target);
}

void planet_tile(benchmark::State& state, const char* query) {
  fetch_again(state, 1, planet_target(static_cast<int>(state.range(0)), query));
}
BENCHMARK_CAPTURE(planet_tile, heights, "encoding=terrarium")
    ->Name("planet/heights")
    ->DenseRange(0, 18, 6)
    ->Iterations(8);
BENCHMARK_CAPTURE(planet_tile, relief, "encoding=relief")
    ->Name("planet/relief")
    ->DenseRange(0, 18, 6)
    ->Iterations(8);

/// One tile of 1,024 pixels on an idle server, with one render thread and with two. It is of the
/// planet if there is a query for it, and otherwise the benchmark tile.
void large_tile(benchmark::State& state, const std::string& name, const char* planet_query) {
  const int threads = static_cast<int>(state.range(0));
  const std::string target =
      planet_query != nullptr ? planet_target(12, planet_query) : benchmark_tile(0);
  fetch_again(state, threads, target + "&size=1024");
  if (threads == 1) compare_with(state, "threads/" + name + "/2");
}
BENCHMARK_CAPTURE(large_tile, heights, "planet_heights", "encoding=terrarium")
    ->Name("threads/planet_heights")
    ->DenseRange(1, 2)
    ->Iterations(1);
BENCHMARK_CAPTURE(large_tile, relief, "planet_relief", "encoding=relief")
    ->Name("threads/planet_relief")
    ->DenseRange(1, 2)
    ->Iterations(1);
BENCHMARK_CAPTURE(large_tile, tile, "benchmark_tile", nullptr)
    ->Name("threads/benchmark_tile")
    ->DenseRange(1, 2)
    ->Iterations(8);

/// A straight walk into new ground. That of `wilds` is long enough to need new rivers at every
/// level.
void voxel_column(benchmark::State& state, const char* world) {
  static int number = 0;
  for ([[maybe_unused]] auto _ : state) {
    local_client().get(fmt::format("/worlds/{}/voxels/{}/0.bin", world, number++));
  }
}
BENCHMARK_CAPTURE(voxel_column, caves, "caves")->Name("voxels/caves_column");
BENCHMARK_CAPTURE(voxel_column, wilds, "wilds")->Name("voxels/wilds_column")->Iterations(1024);

}  // namespace
}  // namespace knoll::bench

// The yardstick: one 256 x 256 terrarium tile from libnoise and libpng, as they come.
#include <libnoise/noise.h>
#include <png.h>

#include <cmath>
#include <vector>

#include "grid/grid.hpp"
#include "tests/bench/bench.hpp"

namespace knoll::bench {

std::string default_libpng(std::span<const std::uint8_t> pixels, int side) {
  std::string file;
  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
  png_infop info = png_create_info_struct(png);
  const auto append = [](png_structp writer, png_bytep bytes, std::size_t count) {
    static_cast<std::string*>(png_get_io_ptr(writer))->append(bytes, bytes + count);
  };
  png_set_write_fn(png, &file, append, [](png_structp) {});
  png_set_IHDR(png, info, side, side, 8, PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
               PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  png_write_info(png, info);
  for (int row = 0; row < side; ++row) png_write_row(png, &pixels[row * side * 3]);
  png_write_end(png, info);
  png_destroy_write_struct(&png, &info);
  return file;
}

namespace {

std::vector<std::uint8_t> libnoise_pixels() {
  noise::module::Perlin perlin;
  perlin.SetFrequency(0.0001);
  perlin.SetOctaveCount(8);
  const grid::Grid tile = grid::tile({12, 2048, 2048}, 256);
  std::vector<std::uint8_t> pixels(3 * tile.size());
  auto next = pixels.begin();
  for (int row = 0; row < tile.rows; ++row) {
    for (int column = 0; column < tile.columns; ++column) {
      // libnoise's octaves are about twice as tall as knoll's; this gives files of like size.
      const double height = 1200 + 300 * perlin.GetValue(tile.x(column), 0, tile.z(row));
      const long code = std::lround((height + 32768) * 256);
      for (const int shift : {16, 8, 0}) *next++ = static_cast<std::uint8_t>(code >> shift);
    }
  }
  return pixels;
}

void baseline(benchmark::State& state) {
  std::size_t bytes = 0;
  for ([[maybe_unused]] auto _ : state) bytes = default_libpng(libnoise_pixels(), 256).size();
  state.counters["kB"] = bytes / 1000.0;
}
BENCHMARK(baseline)->Iterations(3);

}  // namespace
}  // namespace knoll::bench

// Any file is either refused, or is a raster that gives finite values wherever it is laid.
// The first byte picks the file's name and how it is read.
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <sstream>

#include "params/fault.hpp"
#include "rasters/drape.hpp"

namespace knoll {
namespace {

void exercise(const rasters::Raster& raster, places::Space space) {
  const rasters::Georeference whole_globe{.corner = {-180, 90},
                                          .column_step = {360.0 / raster.values.columns(), 0},
                                          .row_step = {0, -180.0 / raster.values.rows()}};
  const rasters::Drape drape(raster, raster.border, raster.georeference.value_or(whole_globe),
                             space, 100);
  places::Packet points{};
  places::Lanes<double> footprints_m{};
  for (int k = 0; k < 16; ++k) {
    const math::Vec point = k < 4
                                ? drape.bounds().centre
                                : places::Tracer(space, true).point({60.0 * k, 90.0 * (k % 3 - 1)});
    points.x[k] = point.x;
    points.y[k] = point.y;
    points.z[k] = point.z;
    footprints_m[k] = k % 4 * std::pow(30, k % 5);
  }
  for (const auto& [value, weight] : drape.read(points, footprints_m, true)) {
    if (!std::isfinite(value.value) || !(weight.value >= 0 && weight.value <= 1)) std::abort();
  }
}

}  // namespace
}  // namespace knoll

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using knoll::rasters::Reading;
  if (size == 0) return 0;
  constexpr std::array names = {"a.tif", "N42E001.hgt", "a.r16", "a.f32"};
  const Reading reading{.encoding = static_cast<Reading::Encoding>(data[0] / 4 % 3)};
  std::istringstream file(std::string(reinterpret_cast<const char*>(data) + 1, size - 1));
  try {
    const knoll::rasters::Raster raster(file, names[data[0] % 4], reading, 1 << 20);
    for (const bool is_sphere : {false, true}) knoll::exercise(raster, {is_sphere});
  } catch (const knoll::params::InputError&) {
    return 0;
  }
  return 0;
}

#include "terrain/water/bedrock.hpp"

#include <algorithm>

namespace knoll::terrain {
namespace {

/// Calls measure(scratch, block, out) for a few hundred points at a time.
template <class Measure>
std::vector<float> measured(std::span<const Vec> places, int dims, double cell_m,
                            const Measure& measure) {
  constexpr std::size_t block_points = 256;
  const float sharpness = sharpness_of(cell_m / 2);
  std::vector<float> values(places.size());
  for (std::size_t first = 0; first < places.size(); first += block_points) {
    const std::size_t count = std::min(block_points, places.size() - first);
    Scratch scratch;
    const Points points(scratch, dims, padded(count));
    const auto [x, y, z] = points.coordinates();
    for (std::size_t i = 0; i < points.count(); ++i) {
      const Vec& place = places[first + std::min(i, count - 1)];
      x[i] = place.x;
      y[i] = place.y;
      if (dims == 3) z[i] = place.z;
    }
    const Field out = scratch.field(points.count(), 0);
    measure(scratch, Block{points, {sharpness, sharpness}}, out);
    std::copy_n(out.value, count, &values[first]);
  }
  return values;
}

}  // namespace

std::vector<float> Bedrock::heights(std::span<const Vec> points, double cell_m) const {
  return measured(points, dims_, cell_m, [&](Scratch&, const Block& block, const Field& out) {
    below_.sample(block, out);
    each_point(out.count,
               [=, lowered = lowering_](std::size_t i) { out.value[i] = lowered(out.value[i]); });
  });
}

std::vector<float> Bedrock::weights(const MaskList& masks, std::span<const Vec> points,
                                    double cell_m) const {
  return measured(
      points, dims_, cell_m, [&](Scratch& scratch, const Block& block, const Field& out) {
        masks.weigh(Ground(scratch, below_, block, masks.traits(), scratch.field_like(out)), out);
      });
}

std::vector<float> Bedrock::rain(std::span<const Vec> points, double cell_m) const {
  std::vector<float> rain(points.size(), 1);
  if (!conditions_.rain_mask.empty()) rain = weights(conditions_.rain_mask, points, cell_m);
  // Even a desert has a storm now and then, which is what cuts its dry valleys.
  for (float& share : rain) share = greater(share * conditions_.rain_mm, 1);
  return rain;
}

std::vector<float> Bedrock::rock(std::span<const Vec> points, double cell_m) const {
  if (conditions_.rock_mask.empty()) return std::vector<float>(points.size());
  std::vector<float> rock = weights(conditions_.rock_mask, points, cell_m);
  for (float& hardness : rock) hardness = 2 * hardness - 1;
  return rock;
}

}  // namespace knoll::terrain

#include "terrain/water/bedrock.hpp"

#include <algorithm>

#include "terrain/climate/climate.hpp"
#include "terrain/eval/arithmetic.hpp"

namespace knoll::terrain {
namespace {

/// Calls use(scratch, block, first, count) for a few hundred points at a time.
template <class Use>
void each_block(std::span<const Vec> places, int dims, double cell_m, const Use& use) {
  constexpr std::size_t block_points = 256;
  const float sharpness = sharpness_of(cell_m / 2);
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
    use(scratch, Block{points, {sharpness, sharpness}}, first, count);
  }
}

}  // namespace

std::vector<float> Bedrock::heights(std::span<const Vec> points, double cell_m) const {
  std::vector<float> heights(points.size());
  each_block(points, dims_, cell_m,
             [&](Scratch& scratch, const Block& block, std::size_t first, std::size_t count) {
               const Field out = scratch.field(block.count(), 0);
               below_.sample(block, out);
               std::transform(out.value, out.value + count, &heights[first], lowering_);
             });
  return heights;
}

void Bedrock::measure_rain(const Ground& ground, const float* heights, const Field& out,
                           float* warmth_c) const {
  float* rain_mm = out.value;
  std::fill_n(rain_mm, out.count, conditions_.rain_mm);
  std::fill_n(warmth_c, out.count, 0.0F);
  if (conditions_.climate != nullptr) {
    conditions_.climate->broad_weather(visit(), ground.block(), heights, rain_mm, warmth_c);
    // Plants and the sun take nearly all of a light rain, so little of it reaches a river.
    each_point(out.count, [=](std::size_t i) {
      const float cube = rain_mm[i] * rain_mm[i] * rain_mm[i];
      rain_mm[i] *= 1.3F * cube / (cube + 600.0F * 600 * 600);
    });
  }
  Scratch scratch;
  const Field shares = scratch.field_like(out);
  conditions_.rain_mask.weigh(ground, shares);
  // Even a desert has a storm now and then, which is what cuts its dry valleys.
  each_point(out.count,
             [=](std::size_t i) { rain_mm[i] = greater(rain_mm[i] * shares.value[i], 0.1F); });
}

std::vector<Setting> Bedrock::settings(std::span<const Vec> points, double cell_m) const {
  Traits reader{.reads = {{}}};
  for (const MaskList* masks : conditions_.masks()) reader.include(masks->traits());
  const float lapse = conditions_.climate != nullptr ? conditions_.climate->lapse() : 0;
  std::vector<Setting> settings(points.size());
  const auto measure = [&](Scratch& scratch, const Block& block, std::size_t first,
                           std::size_t count) {
    const auto field = [&] { return scratch.field(block.count(), 0); };
    const Ground ground(scratch, below_, block, reader, field());
    float* heights = scratch.array(block.count());
    std::transform(ground.at().value, ground.at().value + block.count(), heights, lowering_);
    const Field rain = field();
    float* warmth_c = scratch.array(block.count());
    measure_rain(ground, heights, rain, warmth_c);
    const auto weighed = [&](const MaskList& masks, float otherwise) {
      const Field out = field();
      masks.empty() ? fill(out, otherwise) : void(masks.weigh(ground, out));
      return out.value;
    };
    const float* hardness = weighed(conditions_.rock_mask, 0.5F);
    const float* plateau = weighed(conditions_.plateau_mask, 0);
    for (std::size_t i = 0; i < count; ++i) {
      settings[first + i] = {heights[i], rain.value[i],       warmth_c[i],
                             lapse,      2 * hardness[i] - 1, plateau[i]};
    }
  };
  each_block(points, dims_, cell_m, measure);
  return settings;
}

}  // namespace knoll::terrain

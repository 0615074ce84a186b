#include "formats/shading.hpp"

#include <algorithm>
#include <cmath>

#include "math/elementary.hpp"
#include "terrain/eval/each_point.hpp"
#include "terrain/eval/waters.hpp"

namespace knoll::formats {
namespace {

using terrain::each_point;
using terrain::greater;
using terrain::saturate;
using Triple = std::array<float, 3>;
using Channels = std::array<float*, 3>;

constexpr double true_slopes_up_to_m = 100;

/// One row of pixels, as arrays padded for each_point.
struct Row {
  std::size_t count;
  const float* height;
  Channels normal;  ///< east, north, up
  float* rise;      ///< metres across one pixel, at its steepest
};

void find_normals(const Row& row, std::size_t stride, float per_metre) {
  each_point(row.count, [=, north = row.height - stride, south = row.height + stride,
                         west = row.height - 1](std::size_t i) {
    const float to_east = (west[i] - row.height[i + 1]) / 2;
    const float to_north = (south[i] - north[i]) / 2;
    row.rise[i] = std::sqrt(to_east * to_east + to_north * to_north);
    const float steepness = row.rise[i] * per_metre;
    const float up = 1 / std::sqrt(steepness * steepness + 1);
    row.normal[0][i] = to_east * per_metre * up;
    row.normal[1][i] = to_north * per_metre * up;
    row.normal[2][i] = up;
  });
}

float sunlight(const Row& row, const Triple& sun, std::size_t i) {
  return greater(row.normal[0][i] * sun[0] + row.normal[1][i] * sun[1] + row.normal[2][i] * sun[2],
                 0);
}

/// Lights the materials in `color` with a warm sun and a blue sky, then covers what is under water.
/// Level ground keeps its material's colour, whatever the sun's altitude.
void paint_relief(const Row& row, const Triple& sun, float sea_level, const Channels& color) {
  constexpr Triple sky = {0.3F, 0.35F, 0.44F};
  constexpr Triple shallows = {88, 168, 184};
  constexpr Triple shelf = {46, 116, 166};
  constexpr Triple abyss = {14, 40, 86};
  const float exposure = 1 / greater(sun[2], 0.2F);
  each_point(row.count, [=](std::size_t i) {
    const float direct = sunlight(row, sun, i) * exposure;
    const float openness = 0.5F + 0.5F * row.normal[2][i];
    const float depth = greater(sea_level - row.height[i], 0);
    const float to_shelf = depth / (depth + 40);
    const float to_abyss = depth / (depth + 1800);
    // The share of the pixel that is wet, and how little of the bed shows through.
    const float wet = saturate(0.5F + (sea_level - row.height[i] - 1e-6F) / (row.rise[i] + 1e-6F));
    const float opacity = (depth + 1.5F) / (depth + 3);
#pragma GCC unroll 3
    for (int k = 0; k < 3; ++k) {
      const float land = color[k][i] * (sky[k] * openness + (1 - sky[k]) * direct);
      const float tint =
          shallows[k] + (shelf[k] - shallows[k]) * to_shelf + (abyss[k] - shelf[k]) * to_abyss;
      const float water = tint * (0.8F + 0.2F * direct);
      color[k][i] = land + (water - land) * wet * opacity;
    }
  });
}

/// The rivers and lakes of a picture, in arrays padded for each_point.
struct Inland {
  Inland(const terrain::Terrain& terrain, std::size_t count)
      : kinds(count + terrain::lane_group), depths(kinds.size()), cover(kinds.size()) {
    fields = {{terrain.field("water"), std::span(kinds).first(count)},
              {terrain.field("depth"), std::span(depths).first(count)}};
  }

  std::vector<float> kinds;
  std::vector<float> depths;
  std::vector<float> cover;
  std::vector<terrain::FieldSamples> fields;
};

/// Lays lakes and rivers over a row that starts at index `first`. Their surface is level, so the
/// sun does not shade it.
void paint_inland(const Row& row, const Inland& inland, std::size_t first, float sea_level,
                  const Channels& color) {
  constexpr Triple shallows = {78, 148, 206};
  constexpr Triple deeps = {32, 86, 138};
  each_point(row.count, [=, kinds = &inland.kinds[first], depths = &inland.depths[first],
                         cover = &inland.cover[first]](std::size_t i) {
    const float depth = depths[i];
    const float shore = saturate(0.4F + depth / (row.rise[i] + 1e-6F));
    const float lake = kinds[i] == float{terrain::lake} ? shore * (depth + 1) / (depth + 1.6F) : 0;
    // Toward its mouth a river's bed sinks under the sea, whose colour it takes on by degrees.
    const float fresh = saturate(2 + (row.height[i] - sea_level) / (0.5F * depth + 1e-6F));
    const float shown = greater(lake, 0.95F * fresh * std::sqrt(cover[i]));
    const float to_deeps = depth / (depth + 12);
#pragma GCC unroll 3
    for (int k = 0; k < 3; ++k) {
      const float water = shallows[k] + (deeps[k] - shallows[k]) * to_deeps;
      color[k][i] += (water - color[k][i]) * shown;
    }
  });
}

double exaggeration_of(const Light& light, Picture picture, double step_m) {
  if (light.exaggeration) return *light.exaggeration;
  return picture == Picture::normal ? 1 : std::sqrt(std::max(step_m / true_slopes_up_to_m, 1.0));
}

Triple sun_of(const Light& light) {
  const math::SinCos bearing = math::sincos_degrees(light.azimuth_degrees);
  const math::SinCos height = math::sincos_degrees(light.altitude_degrees);
  return {static_cast<float>(bearing.sin * height.cos),
          static_cast<float>(bearing.cos * height.cos), static_cast<float>(height.sin)};
}

/// Rounds `width` values of each channel to bytes and interleaves them.
template <std::size_t Count>
void append_pixels(const Channels& channels, std::size_t width, std::uint8_t* out) {
  terrain::Scratch scratch;
  auto* bytes = scratch.array<std::uint8_t>(terrain::padded(width) * Count);
  each_point(terrain::padded(width), [=](std::size_t i) {
#pragma GCC unroll 3
    for (std::size_t k = 0; k < Count; ++k) {
      const auto whole = static_cast<std::int32_t>(terrain::between(channels[k][i] + 0.5F, 0, 255));
      bytes[i * Count + k] = static_cast<std::uint8_t>(whole);
    }
  });
  std::copy_n(bytes, width * Count, out);
}

}  // namespace

std::vector<params::Param> shading_params() {
  using params::number;
  return {
      number("azimuth", -360, 360, "The sun's compass bearing, for `hillshade` and `relief`.")
          .otherwise("315")
          .in("degrees"),
      number("altitude", 0, 90, "The sun's angle above the horizon.").otherwise("45").in("degrees"),
      number("exaggeration", 0, 1000,
             "Multiplies heights before shading. By default 1, but for `hillshade` and `relief` "
             "with pixels over 100 m, the square root of the pixel's size over 100 m.")};
}

Light light_of(const params::Value& query) {
  Light light{query["azimuth"].number(), query["altitude"].number(), std::nullopt};
  if (query["exaggeration"].present) light.exaggeration = query["exaggeration"].number();
  return light;
}

std::vector<std::uint8_t> shade(const terrain::Terrain& terrain, Picture picture,
                                std::span<const double> column_x, std::span<const double> row_z,
                                double step, double footprint, const Light& light,
                                const terrain::Call& call) {
  const terrain::Places places = terrain::Places::grid(column_x, row_z, footprint);
  std::vector<float> heights(places.size() + terrain::lane_group);
  std::vector<params::Color> colors(picture == Picture::relief ? heights.size() : 0);
  terrain::Samples samples{.heights = std::span(heights).first(places.size())};
  if (!colors.empty()) samples.colors = std::span(colors).first(places.size());
  std::optional<Inland> inland;
  if (picture == Picture::relief && terrain.has_rivers()) {
    samples.fields = inland.emplace(terrain, places.size()).fields;
    samples.river_cover = std::span(inland->cover).first(places.size());
  }
  terrain.sample(places, samples, call);

  const std::size_t stride = column_x.size();
  const std::size_t width = stride - 2;
  const std::size_t channels = picture == Picture::hillshade ? 1 : 3;
  const Triple sun = sun_of(light);
  std::vector<std::uint8_t> pixels(width * (row_z.size() - 2) * channels);
  for (std::size_t y = 1; y + 1 < row_z.size(); ++y) {
    call.check();
    terrain::Scratch scratch;
    const terrain::Field slopes = scratch.field(width, 3);
    const Channels color = scratch.field(width, 3).gradient;
    const Row row{terrain::padded(width), &heights[y * stride + 1], slopes.gradient, slopes.value};
    const double step_m = std::max(step * terrain.ground_scale(row_z[y]), 1e-6);
    find_normals(row, stride, static_cast<float>(exaggeration_of(light, picture, step_m) / step_m));
    if (picture == Picture::hillshade) {
      each_point(row.count, [=](std::size_t i) { color[0][i] = 255 * sunlight(row, sun, i); });
    } else if (picture == Picture::normal) {
      for (int axis = 0; axis < 3; ++axis) {
        each_point(row.count, [to = color[axis], from = row.normal[axis]](std::size_t i) {
          to[i] = (from[i] + 1) * 127.5F;
        });
      }
    } else {
      each_point(row.count, [=, materials = &colors[y * stride + 1]](std::size_t i) {
#pragma GCC unroll 3
        for (int k = 0; k < 3; ++k) color[k][i] = materials[i][k];
      });
      const auto sea_level = static_cast<float>(terrain.sea_level());
      paint_relief(row, sun, sea_level, color);
      if (inland) paint_inland(row, *inland, y * stride + 1, sea_level, color);
    }
    const auto append = channels == 1 ? append_pixels<1> : append_pixels<3>;
    append(color, width, &pixels[(y - 1) * width * channels]);
  }
  return pixels;
}

}  // namespace knoll::formats

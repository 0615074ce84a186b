#include "terrain/climate/chart.hpp"

#include <cmath>

#include "math/hash.hpp"
#include "math/mercator.hpp"
#include "terrain/climate/air.hpp"
#include "terrain/eval/arithmetic.hpp"
#include "terrain/eval/scales.hpp"
#include "terrain/noise/noise.hpp"

namespace knoll::terrain {
namespace {

/// Rain is spread across the wind over this many rows on each side, or it would lie in streaks.
constexpr int spread_rows = 2;
/// Air over level land loses this share of its spare moisture in a cell. On a sphere that halves it
/// in about 1,200 km.
constexpr float drying_a_cell = 0.06F;
/// The sizes of warm, cold, wet and dry regions, in cells.
constexpr double region_cells = 22;

float sea_level_warmth(const Weather& weather, float latitude) {
  const auto sine = static_cast<float>(math::sincos_degrees(latitude).sin);
  const float square = sine * sine;
  return weather.equator_c +
         (weather.pole_c - weather.equator_c) * square * (0.45F + 0.55F * square);
}

/// One row of nodes, with what the wind needs beyond its ends.
class Surveyor {
 public:
  Surveyor(const Weather& weather, const Below& below, std::int64_t first_column, int columns)
      : weather_(weather),
        below_(below),
        first_column_(first_column),
        count_(padded(columns + 1)),
        perlin_(perlin_noise(weather.dims)) {
    for (std::size_t i = 0; weather.dims == 3 && i < count_ + 2 * std::size_t{fetch_cells}; ++i) {
      meridians_.push_back(
          math::sincos_degrees(-180 + (static_cast<double>(i) - fetch_cells) * 360 / columns));
    }
  }

  std::vector<Climatic> row(std::int64_t index) const {
    below_.visit.call().check();
    const bool is_sphere = weather_.dims == 3;
    const double true_latitude = 90 - static_cast<double>(index) * 360 / Chart::sphere_columns;
    const float latitude = is_sphere ? static_cast<float>(true_latitude) : weather_.latitude;
    Scratch scratch;
    const Points points(scratch, weather_.dims, count_ + 2 * std::size_t{fetch_cells});
    is_sphere ? place_on_sphere(points, true_latitude) : place_on_plane(points, index);
    const Field heights = scratch.field(points.count(), 0);
    const float sharpness = sharpness_of(weather_.cell_m);
    below_.sample({points, {sharpness, sharpness}}, heights);
    for (float& height : std::span(heights.value, heights.count)) height -= weather_.sea_level;

    const double narrowing = is_sphere ? std::abs(math::sincos_degrees(true_latitude).cos) : 1;
    const Air air{weather_.inland, drying_a_cell * static_cast<float>(narrowing),
                  weather_.shadow_m};
    const std::span<float> from_west(scratch.array(count_), count_);
    const std::span<float> from_east(scratch.array(count_), count_);
    blow(air, {heights.value, heights.count}, 1, from_west);
    blow(air, {heights.value, heights.count}, -1, from_east);
    const float* warm_regions = regions(scratch, points, 1);
    const float* wet_regions = regions(scratch, points, 2);

    // The whole world is a little warmer or wetter at one seed than at another.
    const auto luck = [&](int part) {
      return static_cast<float>(2 * math::unit_interval(math::mix(weather_.seed, part)) - 1);
    };
    const float warmth_c = sea_level_warmth(weather_, latitude) + 3 * weather_.variety * luck(3);
    const float rain_mm = weather_.rain_mm * gentle_exp(0.25F * weather_.variety * luck(4));
    std::vector<Climatic> nodes(count_);
    for (std::size_t i = 0; i < count_; ++i) {
      const float warm = weather_.variety * warm_regions[fetch_cells + i];
      const float wet = weather_.variety * wet_regions[fetch_cells + i];
      // Belts of wind and rain bend north and south, as they do around real continents.
      const float bent = is_sphere ? latitude + 9 * warm : latitude;
      const float westerly = is_sphere ? westerly_share(bent) : 0.85F;
      const float damp = westerly * from_west[i] + (1 - westerly) * from_east[i];
      const float onshore = lesser(from_east[i], 1.3F);
      const float rain = is_sphere ? rain_belt(bent) * damp + monsoon(bent) * onshore * onshore *
                                                                  onshore * saturate(0.6F + wet)
                                   : damp;
      // Far from the sea, cold lands are colder and hot lands hotter.
      const float inland = saturate(1 - greater(from_west[i], from_east[i]));
      nodes[i] = {warmth_c + 5 * warm + inland * between((warmth_c - 16) / 4, -4, 2),
                  rain_mm * rain * gentle_exp(0.7F * wet),
                  greater(heights.value[fetch_cells + i], 0)};
    }
    return nodes;
  }

 private:
  void place_on_sphere(const Points& points, double latitude) const {
    const math::SinCos parallel = math::sincos_degrees(latitude);
    const auto [x, y, z] = points.coordinates();
    for (std::size_t i = 0; i < points.count(); ++i) {
      x[i] = math::earth_radius_m * parallel.cos * meridians_[i].cos;
      y[i] = math::earth_radius_m * parallel.cos * meridians_[i].sin;
      z[i] = math::earth_radius_m * parallel.sin;
    }
  }

  void place_on_plane(const Points& points, std::int64_t row) const {
    const auto [sin, cos] = weather_.downwind;
    const double across_m = static_cast<double>(row) * weather_.cell_m;
    for (std::size_t i = 0; i < points.count(); ++i) {
      const double along_m =
          static_cast<double>(first_column_ - fetch_cells + static_cast<std::int64_t>(i)) *
          weather_.cell_m;
      points.coordinates()[0][i] = along_m * cos - across_m * sin;
      points.coordinates()[1][i] = along_m * sin + across_m * cos;
    }
  }

  const float* regions(Scratch& scratch, const Points& points, int part) const {
    const Field noise = scratch.field(points.count(), 0);
    perlin_.sample(
        Octave::seeded(1 / (region_cells * weather_.cell_m), math::mix(weather_.seed, part)),
        points, noise);
    return noise.value;
  }

  const Weather& weather_;
  const Below& below_;
  std::int64_t first_column_;
  std::size_t count_;
  Noise perlin_;
  std::vector<math::SinCos> meridians_;
};

Climatic mixed(const Climatic& a, const Climatic& b, float share) {
  return {a.warmth_c + (b.warmth_c - a.warmth_c) * share,
          a.rain_mm + (b.rain_mm - a.rain_mm) * share,
          a.height_m + (b.height_m - a.height_m) * share};
}

/// A pole is one place, so it has one climate.
void even_out(std::span<Climatic> row) {
  Climatic mean = row.front();
  for (std::size_t k = 1; k < row.size(); ++k)
    mean = mixed(mean, row[k], 1 / static_cast<float>(k + 1));
  std::ranges::fill(row, mean);
}

}  // namespace

UsualClimate::UsualClimate(const Weather& weather, const Below& below) {
  constexpr int half = Chart::plane_columns / 2;
  const Surveyor surveyor(weather, below, -half, Chart::plane_columns);
  float total = 0;
  for (std::int64_t k = -half; k <= half; ++k) {
    for (const Climatic& node : surveyor.row(k * std::abs(k))) {
      // The sea counts only in a world that has nothing else.
      const float weight = node.height_m > 0 ? 1 : 1e-6F;
      total += weight;
      mean = mixed(mean, node, weight / total);
    }
  }
}

double Chart::samples(int dims) {
  const int across = dims == 3 ? sphere_columns : plane_columns;
  return (across + lane_group + 2.0 * fetch_cells) *
         ((dims == 3 ? across / 2.0 : across) + 1 + 2 * spread_rows);
}

Chart::Chart(const Weather& weather, const Below& below, std::int64_t row, std::int64_t column)
    : rows(weather.dims == 3 ? sphere_columns / 2 : plane_columns),
      columns(weather.dims == 3 ? sphere_columns : plane_columns) {
  const Surveyor surveyor(weather, below, column * columns, columns);
  std::vector<std::vector<Climatic>> sharp;
  for (int k = -spread_rows; k <= rows + spread_rows; ++k)
    sharp.push_back(surveyor.row(row * rows + k));
  nodes.reserve(static_cast<std::size_t>(rows + 1) * (columns + 1));
  for (int k = spread_rows; k <= rows + spread_rows; ++k) {
    for (int i = 0; i <= columns; ++i) {
      const auto rain = [&](int offset) { return sharp[k + offset][i].rain_mm; };
      Climatic node = sharp[k][i];
      node.rain_mm = 0.4F * rain(0) + 0.22F * (rain(-1) + rain(1)) + 0.08F * (rain(-2) + rain(2));
      nodes.push_back(node);
    }
  }
  if (weather.dims == 2) return;
  even_out(std::span(nodes).first(columns + 1));
  even_out(std::span(nodes).last(columns + 1));
}

Climatic Chart::at(float row, float column) const {
  const int top = std::clamp(static_cast<int>(row), 0, rows - 1);
  const int left = std::clamp(static_cast<int>(column), 0, columns - 1);
  const Climatic* north = &nodes[top * (columns + 1) + left];
  const Climatic* south = north + columns + 1;
  const float across = column - static_cast<float>(left);
  return mixed(mixed(north[0], north[1], across), mixed(south[0], south[1], across),
               row - static_cast<float>(top));
}

void Chart::at(const float* row, const float* column, std::size_t count,
               const Climatics& out) const {
  const auto store = [out](std::size_t i, const Climatic& here) {
    out.warmth_c[i] = here.warmth_c;
    out.rain_mm[i] = here.rain_mm;
    out.height_m[i] = here.height_m;
  };
  const auto [first_row, last_row] = extent(row, count);
  const auto [first_column, last_column] = extent(column, count);
  const auto cell = [](float index, int cells) {
    return std::clamp(static_cast<int>(index), 0, cells - 1);
  };
  const int top = cell(first_row, rows);
  const int bottom = cell(last_row, rows);
  const int left = cell(first_column, columns);
  const int right = cell(last_column, columns);
  // A pass over all the points for each of a few cells is quicker than a look-up for each point.
  if ((bottom - top + 1) * (right - left + 1) > 9) {
    for (std::size_t i = 0; i < count; ++i) store(i, at(row[i], column[i]));
    return;
  }
  for (float* values : {out.warmth_c, out.rain_mm, out.height_m}) fill({count, 0, values}, 0);
  // Each cell takes the points to its south-east, and later cells take theirs from it. The first
  // row and column also take any points that rounding has put off the chart.
  for (int down = top; down <= bottom; ++down) {
    for (int across = left; across <= right; ++across) {
      const Climatic* north = &nodes[down * (columns + 1) + across];
      const std::array corners = {north[0], north[1], north[columns + 1], north[columns + 2]};
      each_point(count, [=, least_south = down == top ? -1e9F : 0,
                         least_east = across == left ? -1e9F : 0](std::size_t i) {
        const float east = column[i] - static_cast<float>(across);
        const float south = row[i] - static_cast<float>(down);
        const Climatic own =
            mixed(mixed(corners[0], corners[1], east), mixed(corners[2], corners[3], east), south);
        const Climatic earlier{out.warmth_c[i], out.rain_mm[i], out.height_m[i]};
        const bool is_own = (south >= least_south) & (east >= least_east);
        store(i, {is_own ? own.warmth_c : earlier.warmth_c, is_own ? own.rain_mm : earlier.rain_mm,
                  is_own ? own.height_m : earlier.height_m});
      });
    }
  }
}

}  // namespace knoll::terrain

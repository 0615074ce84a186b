#include "terrain/climate/climate.hpp"

#include <array>
#include <cmath>

#include "math/hash.hpp"
#include "math/mercator.hpp"
#include "params/fault.hpp"
#include "terrain/eval/arithmetic.hpp"
#include "terrain/eval/drawn_width.hpp"
#include "terrain/eval/scales.hpp"
#include "terrain/eval/source.hpp"

namespace knoll::terrain {
namespace {

using namespace params;

constexpr int temperature_octaves = 4;
constexpr int rain_octaves = 5;
constexpr double cost_of_a_node = 60;

void refuse_keys_of_planes(const Value& settings) {
  for (const char* name : {"latitude", "wind", "scale"}) {
    const Value& key = settings[name];
    if (!key.given) continue;
    throw InputError({{key.line, key.pointer,
                       "is for a plane, since a sphere has its own latitudes, winds and cells"}});
  }
}

double cell_of(const Value& settings, const Stack& ground, const Context& context) {
  if (context.dims == 3) return math::circumference_m / Chart::sphere_columns;
  if (settings["scale"].present) return settings["scale"].number();
  return cell_to_suit(widest_or_drawn_m(ground.traits().widest_m, context), 16);
}

/// How much of a plane's charts shows: all at a footprint of one cell, and none at two.
float shown(double cell_m, float sharpness) {
  return saturate(2 * static_cast<float>(cell_m) * sharpness - 1);
}

}  // namespace

Param climate_key() {
  const auto degrees = [](std::string name, std::string help) {
    return number(std::move(name), -200, 200, std::move(help)).in("°C").usually(-40, 40);
  };
  return object(
      "climate",
      {degrees("equator", "The mean temperature at sea level on the equator.").otherwise("27"),
       degrees("pole", "The same at the poles.").otherwise("-22"),
       number("lapse", 0, 1000, "How much colder it is for each 1,000 m above the sea.")
           .otherwise("6")
           .in("°C")
           .usually(0, 30),
       number("rain", 0, 20000, "A year's rain on a windward coast at middle latitudes.")
           .otherwise("1200")
           .in("mm")
           .usually(100, 3000),
       number("inland", 0, 1, "The share of that rain which falls on level land far from any sea.")
           .otherwise("0.3"),
       length_key("shadow", "A range of this height leaves the air half of its moisture.")
           .otherwise("1500"),
       number("variety", 0, 4, "How much regions, and seeds, differ by chance.")
           .otherwise("1")
           .usually(0, 3),
       number("latitude", -90, 90, "On a plane, the latitude whose temperature all of it has.")
           .otherwise("45")
           .in("degrees"),
       number("wind", -360, 360, "On a plane, the compass bearing that the wind comes from.")
           .otherwise("270")
           .in("degrees")
           .usually(0, 360),
       number("scale", 1, 1e6,
              "On a plane, the cell in which the wind is traced. Regions are about twenty cells "
              "wide. By default, about a twentieth of the widest noise or shape.")
           .in("m")
           .logarithmic()
           .usually(16, 50000),
       seed("seed", "Picks another pattern. It is mixed with the world's seed.").otherwise("0")},
      "If given, even as `{}`, the world has the `temperature` and `rain` fields, and that rain "
      "feeds its rivers.");
}

Climate::Climate(const Value& settings, Stack ground, const Context& context)
    : ground_(std::move(ground)),
      weather_{.dims = context.dims,
               .cell_m = cell_of(settings, ground_, context),
               .sea_level = static_cast<float>(context.sea_level),
               .equator_c = settings["equator"].real(),
               .pole_c = settings["pole"].real(),
               .latitude = settings["latitude"].real(),
               .downwind = math::sincos_degrees(settings["wind"].number() + 90),
               .rain_mm = settings["rain"].real(),
               .inland = settings["inland"].real(),
               .shadow_m = settings["shadow"].real(),
               .variety = settings["variety"].real(),
               .seed = context.seed_for(settings, "climate", "section")},
      lapse_(settings["lapse"].real() / 1000),
      key_(context.region_key(settings)),
      perlin_(perlin_noise(context.dims)),
      warm_patches_(patches_for(5, temperature_octaves)),
      wet_patches_(patches_for(6, rain_octaves)) {
  if (context.dims == 3) refuse_keys_of_planes(settings);
}

std::shared_ptr<const Chart> Climate::chart(const Visit& visit, std::int64_t row,
                                            std::int64_t column) const {
  const std::array<std::int64_t, 2> place = {row, column};
  return visit.region<Chart>(
      std::string(key_).append(reinterpret_cast<const char*>(&place), sizeof place), [&] {
        return Chart(weather_, {ground_, ground_.size(), visit}, row, column);
      });
}

void Climate::look_up_sphere(const Visit& visit, const Block& block, const Climatics& out) const {
  const std::size_t count = block.count();
  const Directions& up = block.points.up();
  Scratch scratch;
  float* longitude = scratch.array(count);
  float* latitude = scratch.array(count);
  angles_degrees(up[1], up[0], count, longitude);
  each_point(count, [=](std::size_t i) {
    latitude[i] = std::sqrt(up[0][i] * up[0][i] + up[1][i] * up[1][i]);
  });
  angles_degrees(up[2], latitude, count, latitude);
  constexpr float per_degree = Chart::sphere_columns / 360.0F;
  each_point(count, [=](std::size_t i) {
    latitude[i] = (90 - latitude[i]) * per_degree;
    longitude[i] = (longitude[i] + 180) * per_degree;
  });
  chart(visit, 0, 0)->at(latitude, longitude, count, out);
}

void Climate::look_up_plane(const Visit& visit, const Block& block, const Climatics& out) const {
  const float share = shown(weather_.cell_m, block.detail.most);
  const auto survey = [&] { return UsualClimate(weather_, {ground_, ground_.size(), visit}); };
  const Climatic usual =
      share < 1 ? visit.region<UsualClimate>(key_ + 'u', survey)->mean : Climatic{};
  const auto [x, z, unused] = block.points.coordinates();
  const double per_metre = 1 / (weather_.cell_m * Chart::plane_columns);
  const auto [sin, cos] = weather_.downwind;
  std::shared_ptr<const Chart> latest;
  std::array<double, 2> latest_place{};
  for (std::size_t i = 0; i < block.count(); ++i) {
    Climatic here = usual;
    if (share > 0) {
      const double row = (z[i] * cos - x[i] * sin) * per_metre;
      const double column = (x[i] * cos + z[i] * sin) * per_metre;
      const std::array<double, 2> place = {std::floor(row), std::floor(column)};
      if (latest == nullptr || place != latest_place) {
        latest =
            chart(visit, static_cast<std::int64_t>(place[0]), static_cast<std::int64_t>(place[1]));
        latest_place = place;
      }
      here = latest->at(static_cast<float>((row - place[0]) * Chart::plane_columns),
                        static_cast<float>((column - place[1]) * Chart::plane_columns));
    }
    out.warmth_c[i] = share * here.warmth_c + (1 - share) * usual.warmth_c;
    out.rain_mm[i] = share * here.rain_mm + (1 - share) * usual.rain_mm;
    out.height_m[i] = share * here.height_m + (1 - share) * usual.height_m;
  }
}

Climatics Climate::look_up(Scratch& scratch, const Visit& visit, const Block& block) const {
  const Climatics out{scratch.array(block.count()), scratch.array(block.count()),
                      scratch.array(block.count())};
  weather_.dims == 3 ? look_up_sphere(visit, block, out) : look_up_plane(visit, block, out);
  return out;
}

std::vector<Climate::Patches> Climate::patches_for(int part, int octaves) const {
  std::vector<Patches> patches;
  double size_m = 2 * weather_.cell_m;
  float amount = weather_.variety;
  for (int k = 0; k < octaves; ++k, size_m /= 4.3, amount *= 0.62F) {
    patches.push_back({Octave::seeded(1 / size_m, math::mix(math::mix(weather_.seed, part), k)),
                       static_cast<float>(size_m), amount});
  }
  return patches;
}

const float* Climate::sum(Scratch& scratch, const Block& block,
                          std::span<const Patches> patches) const {
  const Field total = scratch.field(block.count(), 0);
  fill(total, 0);
  for (const Patches& each : patches) {
    Scratch inner;
    const Weights fade = block.detail.fade(inner, each.size_m, total.count);
    if (fade.is_zero()) break;
    const Field noise = inner.field_like(total);
    perlin_.sample(each.octave, block.points, noise);
    fade.apply([&](auto weight) {
      each_point(total.count, [=, amount = each.amount](std::size_t i) {
        total.value[i] += amount * weight(i) * noise.value[i];
      });
    });
  }
  return total.value;
}

void Climate::broad_rain(const Climatics& chart, const float* heights, const Field& out) const {
  each_point(out.count, [=, sea_level = weather_.sea_level,
                         per_metre = 1 / weather_.shadow_m](std::size_t i) {
    // Ridges catch more rain than the valleys between them.
    const float over = (greater(heights[i] - sea_level, 0) - chart.height_m[i]) * per_metre;
    out.value[i] = chart.rain_mm[i] * (1 + 0.8F * over / (1 + std::abs(over)));
  });
}

void Climate::broad_weather(const Visit& visit, const Block& block, const float* heights,
                            float* rain_mm, float* warmth_c) const {
  Scratch scratch;
  const Climatics chart = look_up(scratch, visit, block);
  broad_rain(chart, heights, {block.count(), 0, rain_mm});
  each_point(block.count(), [=, sea_level = weather_.sea_level, lapse = lapse_](std::size_t i) {
    warmth_c[i] = chart.warmth_c[i] - lapse * greater(heights[i] - sea_level, 0);
  });
}

Traits Climate::traits(int octaves) const {
  return {.cost = 4.0 + octaves * (weather_.dims == 3 ? 1.7 : 1),
          .whole_at_m = 0,
          .is_smooth = false,
          .suits_grids = false,
          .reads = {{}}};
}

Node Climate::temperature_measure() const {
  const auto run = [this](const Ground& ground, const Field& out) {
    Scratch scratch;
    const Climatics chart = look_up(scratch, ground.below().visit, ground.block());
    const float* noise = sum(scratch, ground.block(), warm_patches_);
    fill(out, 0);
    each_point(out.count, [=, heights = ground.at().value, sea_level = weather_.sea_level,
                           lapse = lapse_](std::size_t i) {
      out.value[i] = chart.warmth_c[i] - lapse * greater(heights[i] - sea_level, 0) + noise[i];
    });
  };
  return {run, traits(temperature_octaves)};
}

Node Climate::rain_measure() const {
  const auto run = [this](const Ground& ground, const Field& out) {
    Scratch scratch;
    fill(out, 0);
    broad_rain(look_up(scratch, ground.below().visit, ground.block()), ground.at().value, out);
    const float* noise = sum(scratch, ground.block(), wet_patches_);
    each_point(out.count, [=](std::size_t i) { out.value[i] *= gentle_exp(0.22F * noise[i]); });
  };
  return {run, traits(rain_octaves)};
}

double Climate::cost(const Extent& extent) const {
  const bool is_sphere = weather_.dims == 3;
  const float share = shown(weather_.cell_m, sharpness_of(extent.footprint_m));
  const double in_view = share > 0 ? extent.squares(Chart::plane_columns * weather_.cell_m, 0) : 0;
  const double charts = is_sphere ? 1 : in_view + (share < 1 ? 1 : 0);
  Extent nodes = extent;
  nodes.count = charts * Chart::samples(weather_.dims);
  nodes.footprint_m = weather_.cell_m;
  nodes.reach_m += is_sphere ? math::circumference_m / 4 : 100 * weather_.cell_m;
  nodes.is_grid = false;
  return nodes.count * cost_of_a_node +
         ground_.sampling_cost(ground_.size(), {.reads = {{}}}, nodes) +
         ground_.setup_cost(ground_.size(), nodes);
}

}  // namespace knoll::terrain

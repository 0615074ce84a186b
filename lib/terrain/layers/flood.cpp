// Moves the ground up or down so that a set share of it is land, whatever the seed.
#include <algorithm>
#include <atomic>
#include <cmath>
#include <memory>

#include "math/mercator.hpp"
#include "terrain/eval/arithmetic.hpp"
#include "terrain/eval/patches.hpp"
#include "terrain/eval/source.hpp"
#include "terrain/eval/stack.hpp"

namespace knoll::terrain {
namespace {

using namespace params;

constexpr int survey_points = 4096;

/// The height that `land` of the ground lies above. The points are a Fibonacci lattice: evenly
/// spread over the globe, or over a square `width_m` across on the plane.
float survey(const Ground& ground, double land, double width_m, double footprint_m) {
  const bool is_globe = ground.block().dims() == 3;
  std::vector<double> east;
  std::vector<double> south;
  for (int i = 0; i < survey_points; ++i) {
    const double turns = i * 0.6180339887498949;
    const double u = turns - std::floor(turns) - 0.5;
    const double v = (i + 0.5) / survey_points - 0.5;
    east.push_back(u * (is_globe ? 360 : width_m));
    south.push_back(is_globe ? math::atan2(v, std::sqrt(0.25 - v * v)) / math::radians_per_degree
                             : v * width_m);
  }
  std::vector<float> heights;
  each_patch({east, south, footprint_m, false, is_globe, true},
             is_globe ? Surface::sphere : Surface::plane, false,
             [&](const Block& block, const Patch& patch) {
               Scratch scratch;
               const Field field = scratch.field(block.count(), 0);
               ground.sample(block, field);
               heights.insert(heights.end(), field.value, field.value + patch.columns);
             });
  const auto shore = heights.begin() + static_cast<int>((1 - land) * (survey_points - 1));
  std::ranges::nth_element(heights, shore);
  return *shore;
}

struct Shore : Region {
  explicit Shore(float shore_m) : height(shore_m) {}
  std::size_t bytes() const { return sizeof(Shore); }
  float height;
};

Node compile_flood(const Value& settings, const Context& context) {
  const double land = settings["land"].number();
  const double width_m = settings["width"].number();
  const double side_m = context.dims == 3 ? math::circumference_m * 0.564 : width_m;
  // Tracing the smallest streams at every point would take seconds, and change little.
  const double footprint_m = context.below_has_rivers ? side_m / 256 : 0;
  const auto run = [=, key = context.region_key(settings),
                    known = std::make_shared<std::atomic<float>>(NAN)](const Ground& ground,
                                                                       const Field& out) {
    if (std::isnan(known->load())) {
      const auto make = [&] { return Shore(survey(ground, land, width_m, footprint_m)); };
      *known = ground.below().visit.region<Shore>(key, make)->height;
    }
    fill(out, -known->load());
  };
  // Counting the survey in each sample too keeps many floods on a costly ground within the limit.
  Traits traits{.resamples = 1, .maps_heights = true};
  traits.effort.surveys = {{survey_points, footprint_m, side_m, side_m}};
  traits.effort.once = survey_points * (context.dims == 3 ? 60 : 8);  // placing and sorting them
  traits.effort.replaced_resamples = 1;
  return {run, std::move(traits)};
}

}  // namespace

SourceType flood_type() {
  return {
      "flood",
      "Raises or lowers all the ground so that a set share of it lies above 0, at any seed.",
      {number("land", 0, 1, "That share, as found at 4,096 evenly spread points.").otherwise("0.3"),
       length_key("width", "On a plane, the side of the square around the origin that is measured.")
           .otherwise("1000000")},
      compile_flood,
      SourceType::Joins::by_adding};
}

}  // namespace knoll::terrain

// Moves the ground up or down so that a set share of it is land, whatever the seed.
#include <algorithm>
#include <cmath>
#include <memory>
#include <mutex>

#include "math/elementary.hpp"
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
float survey(const Ground& ground, double land, double width_m) {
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
  each_patch({east, south, 0, false, is_globe}, is_globe ? Surface::sphere : Surface::plane, false,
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

Node compile_flood(const Value& settings, const Context&) {
  struct Shore {
    std::once_flag surveyed;
    float height = 0;
  };
  const auto run = [shore = std::make_shared<Shore>(), land = settings["land"].number(),
                    width_m = settings["width"].number()](const Ground& ground, const Field& out) {
    std::call_once(shore->surveyed, [&] { shore->height = survey(ground, land, width_m); });
    fill(out, -shore->height);
  };
  // The survey runs once, but counting it keeps many floods on a costly ground within the limit.
  return {run, {.resamples = 1}};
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

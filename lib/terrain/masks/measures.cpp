// What masks can measure of the ground: height, slope, aspect, curvature and latitude.
// The last four report no gradient: what they mask is taken to vary faster than they do.
#include "terrain/masks/measures.hpp"

#include <cmath>

#include "math/mercator.hpp"
#include "terrain/eval/arithmetic.hpp"
#include "terrain/eval/source.hpp"
#include "terrain/eval/stack.hpp"
#include "terrain/eval/stencil.hpp"
#include "terrain/masks/mask_list.hpp"

namespace knoll::terrain {
namespace {

using namespace params;

/// The rise per metre eastward and southward.
std::array<float*, 2> level_gradient(Scratch& scratch, const Points& points, const Field& ground) {
  if (points.dims() == 2) return {ground.gradient[0], ground.gradient[1]};
  const Compass compass = compass_at(scratch, points);
  const auto along = [&](const Directions& way) {
    float* rise = scratch.array(ground.count);
    each_point(ground.count, [=, gradient = ground.gradient](std::size_t i) {
      rise[i] =
          gradient[0][i] * way[0][i] + gradient[1][i] * way[1][i] + gradient[2][i] * way[2][i];
    });
    return rise;
  };
  return {along(compass.east), along(compass.south)};
}

void measure_slope(const Points& points, const Field& ground, const Field& out) {
  Scratch scratch;
  float* rise = scratch.array(out.count);
  measure_rise(points, ground, rise);
  fill(out, 1);
  angles_degrees(rise, out.value, out.count, out.value);
}

void measure_aspect(const Points& points, const Field& ground, const Field& out) {
  Scratch scratch;
  const auto [east, south] = level_gradient(scratch, points, ground);
  fill(out, 0);
  // Ground that rises southward faces north; ground that rises eastward faces west.
  each_point(out.count, [=, rise = east](std::size_t i) { out.value[i] = -rise[i]; });
  angles_degrees(out.value, south, out.count, out.value);
  each_point(out.count, [=, east_rise = east, south_rise = south](std::size_t i) {
    const float bearing = out.value[i];
    out.value[i] = std::abs(east_rise[i]) + std::abs(south_rise[i]) > 0 ? bearing : no_bearing;
  });
}

using GradientMeasure = void (*)(const Points&, const Field&, const Field&);

Node from_gradient(GradientMeasure measure, double scale_m) {
  return {[=](const Ground& ground, const Field& out) {
            measure(ground.block().points, ground.with_gradient(scale_m), out);
          },
          {.cost = 1.5, .is_smooth = false, .suits_grids = false, .reads = {{scale_m, true}}}};
}

SourceType gradient_measure(std::string name, std::string help, GradientMeasure measure) {
  return {std::move(name),
          std::move(help),
          {length_key("scale", "Ignores detail finer than this footprint.").otherwise("1")},
          [measure](const Value& settings, const Context&) {
            return from_gradient(measure, settings["scale"].number());
          }};
}

Node compile_curvature(const Value& settings, const Context&) {
  const double scale_m = settings["scale"].number();
  const auto run = [scale_m](const Ground& ground, const Field& out) {
    Scratch scratch;
    const Stencil around = sample_around(scratch, ground, scale_m, static_cast<float>(scale_m));
    fill(out, 0);
    each_point(out.count, [=, here = ground.at(scale_m).value](std::size_t i) {
      out.value[i] =
          here[i] - ((around.east[i] + around.west[i]) + (around.south[i] + around.north[i])) / 4;
    });
  };
  return {run,
          {.cost = 2,
           .is_smooth = false,
           .suits_grids = false,
           .reads = {{scale_m}},
           .resamples = 4,
           .effort = stencil_effort(scale_m)}};
}

void measure_latitude(const Ground& ground, const Field& out) {
  const Points& points = ground.block().points;
  fill(out, 0);
  if (points.dims() == 2) {
    const double* z = points.coordinates()[1];
    for (std::size_t i = 0; i < out.count; ++i) {
      const bool is_same_row = i > 0 && z[i] == z[i - 1];
      out.value[i] = is_same_row ? out.value[i - 1] : static_cast<float>(math::latitude_of_z(z[i]));
    }
    return;
  }
  const Directions& up = points.up();
  each_point(out.count, [=](std::size_t i) {
    out.value[i] = std::sqrt(up[0][i] * up[0][i] + up[1][i] * up[1][i]);
  });
  angles_degrees(up[2], out.value, out.count, out.value);
}

}  // namespace

void measure_rise(const Points& points, const Field& ground, float* rise) {
  const Directions gradient = ground.gradient;
  if (points.dims() == 2) {
    each_point(ground.count, [=](std::size_t i) {
      rise[i] = std::sqrt(gradient[0][i] * gradient[0][i] + gradient[1][i] * gradient[1][i]);
    });
  } else {
    each_point(ground.count, [=, up = points.up()](std::size_t i) {
      const float x = gradient[1][i] * up[2][i] - gradient[2][i] * up[1][i];
      const float y = gradient[2][i] * up[0][i] - gradient[0][i] * up[2][i];
      const float z = gradient[0][i] * up[1][i] - gradient[1][i] * up[0][i];
      rise[i] = std::sqrt(x * x + y * y + z * z);
    });
  }
}

Node height_measure() {
  return {[](const Ground& ground, const Field& out) { copy(ground.at(), out); }, {.reads = {{}}}};
}

Node slope_measure(double scale_m) { return from_gradient(measure_slope, scale_m); }

Node slope_by_differences() {
  const auto run = [](const Ground& ground, const Field& out) {
    Scratch scratch;
    float* step_m = scratch.array(out.count);
    const Detail& detail = ground.block().detail;
    for (std::size_t i = 0; i < out.count; ++i) {
      step_m[i] = between(0.5F / detail.at(i), 0.5F, 1e5F);
    }
    const Weights steps{0, step_m};
    float* rise = scratch.array(out.count);
    sample_around(scratch, ground, 0, steps).measure_rise(out.count, steps, rise);
    fill(out, 1);
    angles_degrees(rise, out.value, out.count, out.value);
  };
  return {run,
          {.cost = 3,
           .whole_at_m = 1,
           .is_smooth = false,
           .suits_grids = false,
           .resamples = 4,
           .effort = stencil_effort(0)}};
}

SourceType height_type() {
  return {"height", "The ground's height in metres.", {}, [](const Value&, const Context&) {
            return height_measure();
          }};
}

SourceType slope_type() {
  return gradient_measure("slope", "The ground's steepness in degrees, 0 to 90.", measure_slope);
}

SourceType aspect_type() {
  return gradient_measure("aspect",
                          "The compass bearing that the ground faces: 0 north, 90 east. The span "
                          "runs clockwise, so 315 to 45 is northerly. Level ground faces no way.",
                          measure_aspect);
}

SourceType curvature_type() {
  return {"curvature",
          "Metres by which the ground stands above its four neighbours' mean: positive on ridges, "
          "negative in gullies.",
          {length_key("scale", "The distance to the neighbours, and the finest detail seen.")
               .otherwise("10")},
          compile_curvature};
}

SourceType latitude_type() {
  return {"latitude",
          "Degrees north, -90 to 90. On a plane, the Web Mercator latitude of z.",
          {flag("absolute", "Count from the equator, so that both hemispheres are alike.")},
          [](const Value& settings, const Context& context) {
            const auto run = [absolute = settings["absolute"].flag()](const Ground& ground,
                                                                      const Field& out) {
              measure_latitude(ground, out);
              if (absolute)
                each_point(out.count,
                           [=](std::size_t i) { out.value[i] = std::abs(out.value[i]); });
            };
            Traits traits{.cost = context.dims == 2 ? 30.0 : 1.0, .suits_grids = false};
            // On a plane's grid it is worked out once a row.
            const auto work = [](const Sampling& how) { return how.is_grid ? 3.5 : 35.0; };
            if (context.dims == 2) traits.effort.replace(traits.cost, work);
            return Node{run, std::move(traits)};
          }};
}

}  // namespace knoll::terrain

// Levels the ground over a place.
#include "places/spread.hpp"
#include "terrain/eval/arithmetic.hpp"
#include "terrain/eval/mix.hpp"
#include "terrain/eval/source.hpp"
#include "terrain/layers/lie.hpp"
#include "terrain/placed/block_points.hpp"
#include "terrain/placed/distance.hpp"
#include "terrain/placed/survey.hpp"

namespace knoll::terrain {
namespace {

using namespace params;

/// A lake counts at its surface, or a town on its shore would lie in a pit below it.
struct MeanHeight : Region {
  explicit MeanHeight(const std::vector<Survey::Reading>& readings) {
    double sum = 0;
    for (const Survey::Reading& reading : readings) sum += greater(reading.height, reading.water);
    height = static_cast<float>(sum / static_cast<double>(readings.size()));
  }
  std::size_t bytes() const { return sizeof(MeanHeight); }
  float height;
};

/// Turns distances into weights: 1 up to `margin_m`, and 0 from `falloff_m` further on.
void ease(const Field& field, float margin_m, float falloff_m) {
  const float steepness = 1 / greater(falloff_m, 1e-20F);
  const auto nearness = [=](std::size_t i) {
    return saturate(1 - (field.value[i] - margin_m) * steepness);
  };
  for (int axis = 0; axis < field.axes; ++axis) {
    each_point(field.count, [=, gradient = field.gradient[axis]](std::size_t i) {
      gradient[i] *= smoothstep_slope(nearness(i)) * -steepness;
    });
  }
  each_point(field.count, [=](std::size_t i) { field.value[i] = smoothstep(nearness(i)); });
}

/// Takes rivers and lakes down with the ground, or they would stand on it as walls. They grow
/// shallower as they go, and are dry where the weight is 1.
void lower_waters(const Waters& waters, const Field& weight, float height) {
  if (!waters) return;
  each_point(weight.count, [=](std::size_t i) {
    const float level = waters.level[i];
    const float share = level > height ? weight.value[i] : 0;
    waters.level[i] = (1 - share) * level + share * height;
    waters.kind[i] *= weight.value[i] < 1 ? 1 : 0;
  });
}

/// Gives the height to level the ground to, and declares what finding it takes.
std::function<float(const Below&)> level_of(const Value& settings, const Context& context,
                                            const places::Outline& outline, Traits& traits) {
  if (settings["height"].present) {
    return [height = settings["height"].real()](const Below&) { return height; };
  }
  const Value& name = settings["place"];
  const double margin_m = settings["margin"].number();
  const std::string kind =
      fmt::format("spread {} {}", margin_m, context.assets->place(name).bend_radius_m);
  const Survey& survey = derived_from<Survey>(name, context, kind, [&](const assets::Place&) {
    places::Spread spread = places::spread_over(outline, margin_m);
    return Survey(std::move(spread.points), spread.spacing_m, space_of(context));
  });
  traits.effort.surveys = {survey.extent()};
  return [&survey, mean = std::make_shared<HeldRegion<MeanHeight>>(context.region_key(settings))](
             const Below& below) {
    return mean->get(below.visit, [&] { return MeanHeight(survey.read(below)); }).height;
  };
}

Node compile_flatten(const Value& settings, const Context& context) {
  const places::Outline& outline = outline_of(settings["place"], context);
  const float margin_m = settings["margin"].real();
  const float falloff_m = settings["falloff"].real();
  const Node distance =
      distance_measure(outline, {1e-3, (margin_m + falloff_m) * 1.0001 + 1e-3}, falloff_m);
  Traits traits{.cost = 1, .reads = {{}}, .changes_waters = true};
  traits.include(distance.traits);
  const auto level = level_of(settings, context, outline, traits);
  const auto run = [=, measure = distance.run](const Ground& ground, const Field& out) {
    copy(ground.at(), out);
    Scratch scratch;
    const Field weight = scratch.field_like(out);
    measure(ground, weight);
    ease(weight, margin_m, falloff_m);
    if (is_zero(weight)) return;
    const Field flat = scratch.field_like(out);
    const float height = level(ground.below());
    fill(flat, height);
    mix(Mix::replace, out, flat, weight, 1);
    level_hillside(ground, weight);
    lower_waters(ground.waters(), weight, height);
  };
  return {run, traits};
}

}  // namespace

SourceType flatten_type() {
  return {"flatten",
          "Levels the ground over one of the world's `places`.",
          {place_key("The place's name."),
           height_key("height", "The level. By default, the mean of the ground over the place."),
           number("falloff", 0, 1e7, "How far outside the place the ground is itself again.")
               .otherwise("50")
               .in("m")
               .usually(0, 1000),
           number("margin", 0, 1e7, "Levels this far beyond the place, as around a point.")
               .otherwise("0")
               .in("m")
               .usually(0, 1000)},
          compile_flatten,
          SourceType::Joins::by_replacing};
}

}  // namespace knoll::terrain

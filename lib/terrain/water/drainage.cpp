// The drainage layer: its keys, and their compilation.
#include <fmt/format.h>

#include <algorithm>

#include "params/fault.hpp"
#include "terrain/eval/drawn_width.hpp"
#include "terrain/eval/source.hpp"
#include "terrain/water/drawn_rivers.hpp"
#include "terrain/water/watershed.hpp"

namespace knoll::terrain {
namespace {

using namespace params;

/// On a sphere the first level is solved whole, and pages must be small beside the globe.
constexpr double smallest_globe_scale_m = 40e3;
constexpr double largest_scale_m = 160e3;
constexpr int most_levels = 14;
constexpr double cost_of_painting = 70;

[[noreturn]] void refuse(const Value& key, std::string cause) {
  throw InputError({{key.line, key.pointer, std::move(cause)}});
}

/// Each one reads those below it more finely than its own cells, so the work multiplies.
void refuse_a_third(const Value& settings, const Context& context) {
  const auto drains = [](const Value& layer) {
    return layer.text == "drainage" && !layer["mute"].flag() && layer["opacity"].number() > 0;
  };
  if (std::ranges::count_if(context.layers_below, drains) < 2) return;
  refuse(settings,
         "is the third drainage layer, and a world may have two; vary one from place to place with "
         "rock_mask, plateau_mask and rain_mask");
}

double scale_of(const Value& settings, const Context& context) {
  const Value& given = settings["scale"];
  if (context.dims == 3 && given.present && given.number() < smallest_globe_scale_m) {
    const auto nodes = [](double cell_m) { return 5.11e14 / (cell_m * cell_m); };
    refuse(
        given,
        fmt::format("would need {:.3g} nodes to cover the sphere, over the limit of {:.3g}; "
                    "use {} or more, since finer levels add the small rivers",
                    nodes(given.number()), nodes(smallest_globe_scale_m), smallest_globe_scale_m));
  }
  if (given.present) return given.number();
  if (context.dims == 3) return 72e3;
  const double widest_m = widest_or_drawn_m(context.widest_below_m, context);
  const double scale_m = cell_to_suit(widest_m, 8);
  const Value& finest = settings["finest"];
  return finest.present && widest_m > 0 ? std::max(scale_m, finest.number()) : scale_m;
}

int last_level_of(const Value& settings, double scale_m) {
  const Value& given = settings["finest"];
  const double finest_m = given.present ? given.number() : std::clamp(scale_m / 16, 2.0, 128.0);
  if (finest_m > scale_m && given.present)
    refuse(given, fmt::format("must not be above scale, which is {}", scale_m));
  int level = 0;
  while (std::ldexp(scale_m, -level) > 1.42 * finest_m) ++level;
  if (level > most_levels) {
    refuse(given,
           fmt::format("would need {} levels of nodes below a scale of {}, over the limit of {}; "
                       "use {:.3g} or more",
                       level, scale_m, most_levels, std::ldexp(scale_m, -most_levels) * 1.01));
  }
  return level;
}

Landform landform_of(const Value& settings, const Context& context) {
  return {.sea_level = static_cast<float>(context.sea_level) - settings["estuaries"].real(),
          .relief = settings["relief"].real(),
          .steepest = settings["steepest"].real(),
          .roundness = settings["rounding"].real(),
          .variety = settings["variety"].real(),
          .lakes = settings["lakes"].real(),
          .plains = settings["floodplains"].real(),
          .meander = settings["meander"].real(),
          .width = settings["width"].real(),
          .least_flow = settings["min_flow"].real(),
          .gorges = settings["gorges"].real(),
          .drowned_m = settings["estuaries"].real(),
          .deltas = settings["deltas"].real()};
}

Node compile_drainage(const Value& settings, const Context& context) {
  refuse_a_third(settings, context);
  const double scale_m = DrawnRivers::fitting_scale(settings, context, scale_of(settings, context));
  Network::Plan plan{.dims = context.dims,
                     .scale_m = scale_m,
                     .last_level = last_level_of(settings, scale_m),
                     .cut = settings["keep_mean"].flag() ? 0 : settings["cut"].real(),
                     .survey_m = 256 * scale_m,
                     .seed = context.seed_for(settings, "drainage", "layer"),
                     .key = context.region_key(settings)};
  const Value& rain = settings["rain"];
  Conditions conditions{rain.present ? rain.real() : 800, MaskList(settings["rain_mask"], context),
                        MaskList(settings["rock_mask"], context),
                        MaskList(settings["plateau_mask"], context),
                        rain.present ? nullptr : context.climate};
  conditions.drawn_rivers = DrawnRivers::of(settings, context, scale_m);
  const double masks = conditions.rain_mask.traits().cost + conditions.rock_mask.traits().cost +
                       conditions.plateau_mask.traits().cost;
  const bool keeps_detail = settings["keep_detail"].flag();
  const auto watershed = std::make_shared<const Watershed>(
      Network(std::move(plan), landform_of(settings, context), std::move(conditions)),
      keeps_detail);
  const Setup setup = [watershed](const Extent& extent, const CostBelow& below) {
    return watershed->network().cost(extent, watershed->finest_shown(extent.footprint_m), below);
  };
  // A river is drawn no narrower than the footprint, however fine that is, so nothing is ever
  // whole.
  Traits traits{.cost = cost_of_painting,
                .whole_at_m = 0,
                .is_smooth = false,
                .suits_grids = false,
                .reads = std::vector<Read>(keeps_detail ? 1 : 0),
                .resamples = keeps_detail ? 1 : 2,
                .needs_surface = true,
                .drowned_m = settings["estuaries"].number(),
                .setups = {setup}};
  // The nodes' reads of the ground below are set-up work. Declaring them bounds how layers nest.
  traits.cost += masks / 16;
  traits.effort.replaced_resamples = 1;
  traits.effort.replace(traits.cost, [watershed](const Sampling& how) {
    const int level = watershed->finest_shown(how.footprint_m);
    return (level < 0 ? 3 : cost_of_painting) * (how.has_gradient ? 3 : 1);
  });
  return {[watershed](const Ground& ground, const Field& out) { watershed->sample(ground, out); },
          traits, watershed};
}

void check_drainage(const Value& layer, const Fail& fail) {
  const Value& keep_mean = layer["keep_mean"];
  if (layer["cut"].given && keep_mean.present && keep_mean.flag()) {
    fail(layer["cut"], "has no effect with keep_mean; leave one of them out");
  }
  // Either of these would part the ground from the water.
  const Value& opacity = layer["opacity"];
  if (opacity.present && opacity.number() > 0 && opacity.number() < 1) {
    fail(opacity, "would bury the rivers; for gentler valleys, lower relief and cut");
  }
  if (layer["level"].present && layer["level"].number() > 0) {
    fail(layer["level"], "would bury the rivers; for larger valleys alone, raise finest");
  }
}

Param renamed(Param masks, std::string name, std::string help) {
  masks.name = std::move(name);
  masks.help = std::move(help);
  return masks;
}

}  // namespace

SourceType drainage_type() {
  return {
      "drainage",
      "Cuts the ground below into branching valleys, with rivers that run down to the sea, and "
      "lakes.",
      {number(
           "scale", 8, largest_scale_m,
           "The cell in which the largest rivers are traced. By default, 72 km on a sphere. On a "
           "plane it is about a twentieth of the widest noise or shape below, or failing that "
           "of the widest `place` mask there, or else 2,048 m.")
           .in("m")
           .logarithmic()
           .usually(100, 100000),
       number(
           "finest", 1, largest_scale_m,
           "The cell of the smallest valleys, rounded to `scale` over a power of two. By default, "
           "128 m or a sixteenth of `scale`, whichever is less.")
           .in("m")
           .logarithmic()
           .usually(16, 2000),
       number("cut", 0, 0.9, "The share of the ground's height that the valleys carry away.")
           .otherwise("0.3"),
       flag("keep_mean",
            "Raise ridges as much as valleys are cut, so that mean heights stay as they are. It "
            "cannot go with `cut`."),
       flag("keep_detail",
            "Keep the ground's own detail between the valleys. Without it, the ground below is "
            "read only at the network's nodes and near the coast, which is quicker.")
           .otherwise("true"),
       number("relief", 0, 4, "How deep the valleys are.").otherwise("1").usually(0, 2),
       number("steepest", 0.05, 3, "The rise per metre at which hillsides stop getting steeper.")
           .otherwise("0.6")
           .usually(0.2, 1.5),
       number("rounding", 0.05, 2, "How round the ridges are.").otherwise("1"),
       number("gorges", 0, 4, "How deeply rivers sink between steep walls in high, gentle land.")
           .otherwise("1"),
       number("variety", 0, 2, "How much the rock differs from one valley to the next.")
           .otherwise("1"),
       renamed(mask_list(), "rock_mask",
               "Where the rock is hard and steep. Where it weighs 0, the land is worn and valleys "
               "are wide."),
       renamed(mask_list(), "plateau_mask",
               "Where the land between valleys is a level top, and rivers run in gorges. With "
               "none, nowhere."),
       number(
           "rain", 1, 20000,
           "Rain in a year, of which half runs off. By default, what the world's `climate` gives, "
           "or 800 if it has none.")
           .in("mm")
           .usually(100, 3000),
       renamed(mask_list(), "rain_mask", "Multiplies `rain` from place to place."),
       number("min_flow", 1e-4, 1e6, "A valley with less flow than this is dry.")
           .otherwise("0.01")
           .in("m³/s")
           .logarithmic()
           .usually(0.001, 100),
       number("width", 0.1, 30, "Multiplies the width of rivers, which is true to life at 1.")
           .otherwise("1")
           .logarithmic()
           .usually(0.5, 10),
       number("floodplains", 0, 4, "How wide the floors of valleys are.").otherwise("1"),
       number("meander", 0, 1.5, "How widely rivers swing across their floodplains.")
           .otherwise("1"),
       number("lakes", 0, 1,
              "How many lakes there are. At 1, every hollow of the ground below holds one.")
           .otherwise("0.4"),
       number("estuaries", 0, 1000,
              "How far the sea has risen into the valleys since they were cut.")
           .otherwise("0")
           .in("m")
           .usually(0, 100),
       number("deltas", 0, 1, "The share of gentle rivers that build a delta.").otherwise("0"),
       rivers_key(),
       seed("seed", "Picks another pattern. It is mixed with the world's seed.").otherwise("0")},
      compile_drainage,
      SourceType::Joins::by_replacing,
      check_drainage};
}

}  // namespace knoll::terrain

// The road layer: its keys, and the heights of its stations for one seed.
#include <algorithm>

#include "terrain/eval/arithmetic.hpp"
#include "terrain/eval/mix.hpp"
#include "terrain/eval/source.hpp"
#include "terrain/layers/lie.hpp"
#include "terrain/placed/block_points.hpp"
#include "terrain/placed/distance.hpp"
#include "terrain/placed/grading.hpp"
#include "terrain/placed/junctions.hpp"
#include "terrain/placed/paving.hpp"

namespace knoll::terrain {
namespace {

using namespace params;

/// Leaves room for heights that are rounded to floats, and for the short cuts across bends.
constexpr double share_of_grade = 0.99;

/// Ends that are nearer than this are one place.
constexpr double touching_m = 0.01;

struct Profile : Region {
  std::size_t bytes() const { return heights.capacity() * sizeof(float); }
  std::vector<float> heights;
};

struct Road {
  Paving paving;
  double max_grade;
  double clearance_m;
  double sea_level;
  std::size_t readings_a_station;
  bool is_everywhere_whole;  ///< no mask or opacity weakens it
  std::shared_ptr<HeldRegion<Profile>> profile;

  /// A cutting may not go below the sea or a lake beside it, or it would fill.
  double floor_at(std::span<const Survey::Reading> readings) const {
    const auto clear_of = [this](double water, double ground) {
      return water > ground ? water + clearance_m : std::min(water + clearance_m, ground);
    };
    double floor = clear_of(sea_level, readings.front().height);
    for (const auto& [height, water] : readings) floor = std::max(floor, clear_of(water, height));
    return floor;
  }

  double greatest_rise(const Roadway::Line& line) const {
    return share_of_grade * max_grade * line.step_m;
  }

  /// `earlier` holds the heights of all the lines before this one.
  Section section_of(const Roadway::Line& line, std::span<const Survey::Reading> readings,
                     std::span<const double> earlier) const {
    const double stations_a_width = 2 * paving.half_width_m / line.step_m;
    Section section{{},
                    {},
                    {},
                    greatest_rise(line),
                    static_cast<std::size_t>(std::min(stations_a_width + 0.5, 4.0))};
    for (std::size_t k = line.first_station; k <= line.first_station + line.steps; ++k) {
      const auto here = readings.subspan(k * readings_a_station, readings_a_station);
      section.ground.push_back(here.front().height);
      section.floor.push_back(floor_at(here));
    }
    for (const auto& [station, before, share, beyond_m, other_line] : line.junctions) {
      if (before >= line.first_station || beyond_m > touching_m) continue;
      section.junctions.push_back(
          {station - line.first_station,
           earlier[before] + share * (earlier[before + 1] - earlier[before])});
    }
    return section;
  }

  /// Of each station to the next, and of each junction to the stations on either side of it.
  std::vector<Tie> ties() const {
    const std::vector<Roadway::Line>& lines = paving.roadway.lines();
    std::vector<Tie> ties;
    for (const Roadway::Line& line : lines) {
      for (std::size_t k = line.first_station; k < line.first_station + line.steps; ++k) {
        ties.push_back({k, k + 1, greatest_rise(line)});
      }
      for (const auto& [station, before, share, beyond_m, other_line] : line.junctions) {
        const double rise = greatest_rise(lines[other_line]);
        const double slack = share_of_grade * max_grade * beyond_m;
        ties.push_back({station, before, share * rise + slack});
        ties.push_back({station, before + 1, (1 - share) * rise + slack});
      }
    }
    return ties;
  }

  Profile lay_out(const Below& below) const {
    const std::vector<Survey::Reading> readings = paving.roadway.survey().read(below);
    std::vector<double> heights;
    std::vector<double> floor;
    for (const Roadway::Line& line : paving.roadway.lines()) {
      const Section section = section_of(line, readings, heights);
      std::ranges::copy(graded(section), std::back_inserter(heights));
      std::ranges::copy(lowest_allowed(section), std::back_inserter(floor));
    }
    heights = reconciled(std::move(heights), floor, ties());
    Profile made;
    made.heights.assign(heights.begin(), heights.end());
    return made;
  }

  /// A road and its banks fade from a map once they are under half a footprint wide.
  float fading_size_m() const {
    return static_cast<float>(8 * (paving.half_width_m + paving.falloff_m));
  }

  void operator()(const Ground& ground, const Field& out) const {
    copy(ground.at(), out);
    Scratch scratch;
    const Weights shown = ground.block().detail.fade(scratch, fading_size_m(), out.count);
    const Field height = scratch.field_like(out);
    const Field weight = scratch.field_like(out);
    const auto heights = [&]() -> std::span<const float> {
      return profile->get(ground.below().visit, [&] { return lay_out(ground.below()); }).heights;
    };
    if (shown.is_zero() || !paving.pave(ground.block(), std::cref(heights), height, weight)) return;
    scale(weight, shown);
    mix(Mix::replace, out, height, weight, 1);
    level_hillside(ground, weight);
    // A river's level differs a little between footprints, and the survey saw only one of them.
    if (const Waters waters = ground.waters(); waters && is_everywhere_whole) {
      each_point(out.count,
                 [=](std::size_t i) { waters.kind[i] *= weight.value[i] < 1 ? 1.0F : 0.0F; });
    }
  }
};

Node compile_road(const Value& settings, const Context& context) {
  const double width_m = settings["width"].number();
  const double radius_m = assets::bend_radius_m(settings);
  const bool has_rivers = context.below_has_rivers;
  const Roadway& roadway = derived_from<Roadway>(
      settings["place"], context, fmt::format("road {} {} {}", width_m, radius_m, has_rivers),
      [&](const assets::Place& place) {
        return Roadway(*place.geometry, space_of(context), width_m, radius_m, has_rivers);
      });
  Road road{{roadway, width_m / 2, settings["falloff"].number()},
            settings["max_grade"].number(),
            settings["clearance"].number(),
            context.sea_level,
            has_rivers ? 3U : 1U,
            settings["mask"].items.empty() && settings["opacity"].number() == 1,
            std::make_shared<HeldRegion<Profile>>(context.region_key(settings))};
  Traits traits{.cost = 25,
                .whole_at_m = 4 * road.paving.least_tolerance_m(),
                .is_smooth = false,
                .reads = {{}},
                .changes_waters = true};
  traits.effort.replace(traits.cost, Pace{25 + 4 * roadway.tree().crowding()},
                        road.fading_size_m());
  traits.effort.surveys = {roadway.survey().extent()};
  traits.effort.once = 150 * roadway.survey().extent().count;  // grading
  return {std::move(road), traits};
}

}  // namespace

SourceType road_type() {
  return {"road",
          "A road along the lines of one of the world's `places`. It is level across, and cuts and "
          "fills to keep its grade.",
          {place_key("The place's name."),
           number("width", 0.1, 10000, "Of the level part.").otherwise("8").in("m").usually(2, 40),
           number("falloff", 0, 1e5, "How far beyond its edge the ground is itself again.")
               .otherwise("25")
               .in("m")
               .usually(0, 200),
           number("max_grade", 0, 10, "The steepest rise per metre along it.")
               .otherwise("0.1")
               .usually(0.01, 0.3),
           number("bend_radius", 0, 1e6,
                  "Corners are rounded to this, where the line leaves room. By default, six times "
                  "`width`. `place` masks follow the same bends.")
               .in("m")
               .usually(0, 500),
           number("clearance", 0.01, 1000, "How far it stands above any water that it crosses.")
               .otherwise("1")
               .in("m")
               .usually(0.2, 10)},
          compile_road,
          SourceType::Joins::by_replacing};
}

}  // namespace knoll::terrain

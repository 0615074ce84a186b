// One mountain, or the same shape upside down as a lake.
#include <cmath>

#include "terrain/eval/globe.hpp"
#include "terrain/eval/source.hpp"
#include "terrain/eval/stack.hpp"

namespace knoll::terrain {
namespace {

using namespace params;

struct Peak {
  enum class Outline : std::uint8_t { round, diamond, square };

  Triple centre;
  GlobeFrame frame;
  double radius_m;
  double height_m;
  Outline outline;
  bool is_cone;

  /// A distance, and its derivative along each of the offsets it was made from.
  struct Distance {
    double length;
    Triple rate;
  };

  /// The drop counts too, so that the far side of a globe is far away.
  Distance distance(double east, double south, double drop) const {
    const double east_sign = east < 0 ? -1 : 1;
    const double south_sign = south < 0 ? -1 : 1;
    double level = std::sqrt(east * east + south * south);
    std::array<double, 2> pull = {east, south};
    if (outline == Outline::diamond) {
      level = std::abs(east) + std::abs(south);
      pull = {east_sign * level, south_sign * level};
    } else if (outline == Outline::square) {
      level = std::max(std::abs(east), std::abs(south));
      pull[std::abs(east) < std::abs(south) ? 0 : 1] = 0;
    }
    const double length = std::sqrt(level * level + drop * drop);
    const double inverse = 1 / std::max(length, 1e-9);
    return {length, {pull[0] * inverse, pull[1] * inverse, drop * inverse}};
  }

  void operator()(const Ground& ground, const Field& out) const {
    const Points& points = ground.block().points;
    const Coordinates& position = points.coordinates();
    for (std::size_t i = 0; i < out.count; ++i) {
      const auto along = [&](const Triple& direction) {
        double sum = 0;
        for (int axis = 0; axis < points.dims(); ++axis) {
          sum += (position[axis][i] - centre[axis]) * direction[axis];
        }
        return sum;
      };
      const auto [length, rate] = distance(along(frame.east), along(frame.south), along(frame.up));
      const double t = std::max(1 - length / radius_m, 0.0);
      out.value[i] = static_cast<float>(height_m * (is_cone ? t : t * t * (3 - 2 * t)));
      const double slope = t == 0 ? 0 : -height_m / radius_m * (is_cone ? 1 : 6 * t * (1 - t));
      for (int axis = 0; axis < out.axes; ++axis) {
        out.gradient[axis][i] =
            static_cast<float>(slope * (rate[0] * frame.east[axis] + rate[1] * frame.south[axis] +
                                        rate[2] * frame.up[axis]));
      }
    }
  }
};

Node compile_peak(const Value& settings, int dims, double height_m) {
  const std::vector<double>& center = settings["center"].numbers;
  const std::string& outline = settings["outline"].text;
  Peak peak{{center[0], center[1], 0},
            {{1, 0, 0}, {0, 1, 0}, {0, 0, 0}},
            settings["radius"].number(),
            height_m,
            outline == "round"     ? Peak::Outline::round
            : outline == "diamond" ? Peak::Outline::diamond
                                   : Peak::Outline::square,
            settings["profile"].text == "cone"};
  if (dims == 3) {
    peak.frame = frame_at(center[0], center[1]);
    for (int axis = 0; axis < 3; ++axis)
      peak.centre[axis] = peak.frame.up[axis] * math::earth_radius_m;
  }
  return {peak,
          {.cost = 8,
           .is_smooth = !peak.is_cone && outline == "round",
           .suits_grids = false,
           .widest_m = 2 * peak.radius_m,
           .amplitude_m = std::abs(height_m)}};
}

std::vector<Param> peak_keys(Param height) {
  return {std::move(height),
          numbers("center", 2, -1e9, 1e9, "Its x and z.")
              .otherwise("0,0")
              .in("m")
              .usually(-10000, 10000),
          length_key("radius", "From the centre to where it ends.").otherwise("2000"),
          choice("profile", {"smooth", "cone"}, "Rounded at centre and rim, or straight-sided.")
              .otherwise("smooth"),
          choice("outline", {"round", "diamond", "square"}, "Its shape from above.")
              .otherwise("round")};
}

}  // namespace

SourceType mountain_type() {
  return {"mountain", "One peak, falling to 0 at its radius.",
          peak_keys(height_key("height", "At the centre.").otherwise("1000")),
          [](const Value& settings, const Context& context) {
            return compile_peak(settings, context.dims, settings["height"].number());
          }};
}

SourceType lake_type() {
  return {"lake", "One basin, rising to 0 at its radius.",
          peak_keys(height_key("depth", "At the centre.").otherwise("100")),
          [](const Value& settings, const Context& context) {
            return compile_peak(settings, context.dims, -settings["depth"].number());
          }};
}

}  // namespace knoll::terrain

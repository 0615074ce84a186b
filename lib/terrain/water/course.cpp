#include "terrain/water/course.hpp"

#include "math/elementary.hpp"

namespace knoll::terrain {

Meanders Meanders::of(const Reach& reach, const Landform& landform) {
  const float half_m = landform.half_width_m(reach.head.flow);
  const std::uint64_t hash = math::mix(reach.id, 7);
  const float wavelength_m = std::max(half_m * (24 + 12 * chance(hash, 0)), reach.length_m / 3);
  const float room_m = std::min(reach.head.plain_m, reach.foot.plain_m) - half_m;
  const float amplitude_m = std::min({0.17F * wavelength_m, room_m, 0.07F * reach.length_m});
  if (amplitude_m <= 0 || wavelength_m > 1.5F * reach.length_m) return {};
  return {amplitude_m * std::min(landform.meander, 1.0F), reach.length_m / wavelength_m,
          chance(hash, 1)};
}

float water_level(const Reach& reach, const Landform& landform, float share) {
  const float level = share < 1 ? between(reach.head, reach.foot, share).level : reach.foot.level;
  return std::max({level, reach.lake, landform.sea_level});
}

Vec channel_at(const Reach& reach, const Meanders& meanders, double share) {
  if (share <= 0 || share >= 1) return share <= 0 ? reach.from : reach.to;
  const auto heading = [](const ReachEnd& end) {
    return std::clamp(end.heading, -sharpest_heading, sharpest_heading);
  };
  const auto sine = [](double turns) { return math::sincos_degrees(360 * turns).sin; };
  const double hump = share * (1 - share);
  const double curve_m =
      reach.length_m * hump * (heading(reach.head) * (1 - share) - heading(reach.foot) * share);
  const double turns = meanders.phase + meanders.waves * share;
  const double fade = std::min(7 * hump, 1.0);
  const double bends = 0.72 * sine(turns) + 0.28 * sine(1.73 * turns);
  const double meander_m = meanders.amplitude_m * fade * fade * (3 - 2 * fade) * bends;
  const double taper = 2 * std::min(share, 1 - share);
  const double offset_m =
      std::clamp(curve_m + meander_m, -reach.room[0] * taper, reach.room[1] * taper);
  return reach.from + (reach.to - reach.from) * share + reach.side * offset_m;
}

}  // namespace knoll::terrain

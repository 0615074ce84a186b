#include "terrain/water/room.hpp"

namespace knoll::terrain {
namespace {

/// Of the space between two reaches. The two shares add up to 0.9.
constexpr double least_share = 0.18;
constexpr double share_by_flow = 0.54;

void leave_room_for(const Reach& other, const Reach& reach, double sight_m, Room& room) {
  const double share =
      least_share + share_by_flow * reach.foot.flow / (reach.foot.flow + other.foot.flow);
  const auto narrow = [](float& half_m, double most_m) {
    half_m = std::min(half_m, static_cast<float>(most_m));
  };
  const bool starts_here = other.from == reach.from || other.from == reach.to;
  if (starts_here || other.to == reach.from || other.to == reach.to) {
    const Vec& joint = starts_here ? other.from : other.to;
    const Vec outward = other.along * (starts_here ? 1 : -1);
    // The chord of an angle is less than the angle, and that is less than its tangent.
    const double chord = length(outward - reach.along * (joint == reach.from ? 1 : -1));
    return narrow(room[dot(outward, reach.side) > 0 ? 1 : 0], share * chord * reach.length_m / 2);
  }
  const double square_m =
      std::min({reach.square_distance_to(other.from), reach.square_distance_to(other.to),
                other.square_distance_to(reach.from), other.square_distance_to(reach.to)});
  if (square_m >= sight_m * sight_m) return;
  for (float& half_m : room) narrow(half_m, share * std::sqrt(square_m));
}

}  // namespace

Crowd::Crowd(ReachList reaches, const Window& window, double longest_m, double widest_m)
    : reaches_(reaches),
      longest_m_(longest_m),
      widest_m_(widest_m),
      middles_(middles_of(reaches)),
      neighbours_(middles_, window.grown(longest_m + 2 * widest_m), longest_m / 2) {}

Room Crowd::room_for(const Reach& reach, double wanted_m) const {
  const double half_m = reach.length_m / 2;
  const auto most_m = static_cast<float>(std::min({wanted_m, widest_m_, half_m}));
  Room room = {most_m, most_m};
  const double sight_m = std::min(2 * widest_m_, most_m / least_share);
  const Vec middle = reach.middle();
  neighbours_.each_near(middle, half_m + sight_m + longest_m_ / 2, [&](std::uint32_t k) {
    const Reach& other = *reaches_[k];
    const double apart_m = sight_m + other.length_m / 2;
    if (reach.square_distance_to(middles_[k]) > apart_m * apart_m || &other == &reach) return;
    if (!other.is_knoll) leave_room_for(other, reach, sight_m, room);
  });
  return room;
}

}  // namespace knoll::terrain

#include "terrain/water/channel.hpp"

namespace knoll::terrain {

Channel::Channel(const Canvas& canvas, const Reach& reach) : Line(reach), room(reach.room) {
  const Landform& landform = canvas.landform;
  const ReachEnd& head = reach.head;
  const ReachEnd& foot = reach.foot;
  const auto run = [](float first, float last) { return Run{first, last - first}; };
  if (canvas.is_finest && !is_wide(reach, landform, canvas.cell_m)) {
    meanders = Meanders::of(reach, landform);
  }
  bound_m = channel_reach_m(reach, landform, 0);
  limit_m = channel_limit_m(reach, landform, canvas.cell_m);
  least_level = std::max(reach.lake, landform.sea_level);
  half_m = run(landform.half_width_m(head.flow), landform.half_width_m(foot.flow));
  depth_m = run(landform.depth_m(head.flow), landform.depth_m(foot.flow));
  flow = run(head.flow, foot.flow);
  const float lacking = landform.least_flow - head.flow;
  spring = lacking > 0 ? lacking / greater(flow.change, lacking) : 0;
  level = run(head.level, foot.level);
  floor = run(head.floor, foot.floor);

  // These bound offset_of() in channels.cpp. Each end's cubic peaks at 4/27 of its size, and is
  // steepest at that end. The meanders fade in with a slope of up to 1.5 * 7, and their two waves
  // have a slope of up to 2 pi (0.72 + 0.28 * 1.73) for each turn.
  widest_half_m = half_m.head + greater(half_m.change, 0);
  stray_m = 0.15F * (std::abs(head_curve_m) + std::abs(foot_curve_m)) + meanders.amplitude_m;
  const float heading = (greater(std::abs(head_curve_m), std::abs(foot_curve_m)) +
                         meanders.amplitude_m * (10.5F + 7.6F * meanders.waves)) *
                        per_metre;
  slant = std::sqrt(1 + heading * heading);
}

}  // namespace knoll::terrain

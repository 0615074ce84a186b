// A valley is sunk as far as its steeper sides raise the ground, so the mean stays where it was.
#include "terrain/water/sinking.hpp"

#include <bit>

namespace knoll::terrain {
namespace {

/// A valley is sunk by these shares of a cell, times how much steeper its sides became, and times
/// how steep they were. They were tuned so that the mean height stays the same from level to level.
constexpr float sink_for_steepening = 0.82F;
constexpr float sink_for_slope = 0.06F;
/// A stem that nothing drains to keeps this share of its depth.
constexpr float depth_of_a_source = 0.55F;
/// A valley's head stays at least this share of the way up from its mouth to the ground.
constexpr float least_climb = 0.27F;
/// A stem is taken to gather the rain of this many cells.
constexpr float cells_of_a_stem = 3;

/// Rounds down to 1 or 1.5 times a power of two. Stems side by side then have equal flows, so one
/// can drain to the next without the flow ever falling.
float in_steps(float flow) {
  return std::bit_cast<float>(std::bit_cast<std::uint32_t>(flow) & 0xffc00000);
}

}  // namespace

ReachEnd Sinking::valley(const Spot& site, const Spot& receiver, float distance_m) const {
  const ReachEnd& below = receiver.end;
  ReachEnd end = site.end;
  if (site.role == Spot::Role::stem) end.flow = in_steps(cells_of_a_stem * end.flow);
  if (receiver.role != Spot::Role::sea) end.flow = std::min(end.flow, below.flow);
  const bool is_wet = landform.is_wet(end.flow);

  const float run_m = std::max(distance_m - below.plain_m, 0.3F * distance_m);
  const float gap_m = std::max(site.surface - below.floor - below.gorge, 0.0F);
  const float before = std::max({end.slope, 0.3F * gap_m / run_m, Landform::least_slope});
  const float after = landform.steepened(before, end.rock, cell_m, 0.95F);
  end.incision = is_wet ? 1 : landform.incision(before, end.rock, cell_m);
  const float depth_m = cell_m * (sink_for_steepening * (after - before) + sink_for_slope * before);
  const float sunk = site.surface - end.incision * depth_m;

  const float gorge_m = landform.gorge_m(sunk - base_m, after, end.rock, 1.2F * cell_m);
  const float kept_m = landform.has_gorges(cell_m) ? gorge_m : 0;
  // What the gorge takes from the mean height, its shoulders give back.
  const float shoulder = sunk + kept_m * std::min(0.5F * landform.gorge_width_m() / cell_m, 0.7F);
  const float bank_m = landform.bank_m(end.flow);
  if (std::max(site.surface, below.floor) < receiver.lake) {
    end.floor = sunk;
    end.level = sunk - bank_m;
  } else {
    const float least_m =
        std::max((gap_m + 0.61F * below.gorge) * least_climb, Landform::least_fall * run_m);
    end.floor =
        std::max({shoulder - kept_m, below.floor + least_m, below.level + bank_m + least_m});
    end.level = std::max(end.floor - bank_m, below.level);
    end.gorge = std::max(shoulder - end.floor, 0.0F);
  }
  // Soil cannot creep fast enough to fill a gorge.
  end.incision += (1 - end.incision) * end.gorge / (end.gorge + 0.06F * cell_m * after + 1e-3F);

  const float fall = std::max(end.floor - below.floor, 0.0F) / run_m;
  const float open_fall = std::max(fall + (end.gorge - below.gorge) / run_m, 0.0F);
  end.slope = after * gentle_exp(0.077F * landform.variety * swing(site.id, 3));
  end.plain_m = landform.plain_m(end, fall, cell_m);
  end.lift = landform.lift_for(end);
  end.slope = std::max({landform.eased_at_coast(end, cell_m), 1.1F * std::min(fall, open_fall),
                        std::min(0.91F * site.backing, landform.limit(end.rock))});
  end.outfall = is_wet ? std::max(end.level, receiver.lake) : below.outfall;
  return end;
}

ReachEnd Sinking::source(const Spot& stem) const {
  ReachEnd head = stem.end;
  if (head.floor < stem.lake) return head;
  const float raised_m = (1 - depth_of_a_source) * std::max(stem.surface - head.floor, 0.0F);
  head.floor += raised_m;
  head.level += raised_m;
  head.gorge *= depth_of_a_source;
  head.outfall += landform.is_wet(head.flow) ? raised_m : 0;
  head.lift = landform.lift_for(head);
  return head;
}

}  // namespace knoll::terrain

// Water is routed over the ground, and cuts it by one implicit step of the stream power law (Braun
// and Willett 2013). Repeating that over the cut ground lets large rivers capture small ones.
#include "terrain/water/root.hpp"

#include "terrain/water/lakes.hpp"

namespace knoll::terrain {
namespace {

using Role = RootGraph::Role;

constexpr int rounds = 4;
/// The ground between reaches lies about this many cells from the nearest, on average.
constexpr float mean_distance = 0.285F;
/// A valley's depth is made of these shares of the relief around it and of its height.
constexpr float depth_from_relief = 0.7F;
constexpr float depth_from_height = 0.3F;
/// The stream power law's constant, in cells. More makes the fall of large rivers gentler.
constexpr float stream_power = 3;

class Root {
 public:
  Root(const RootGraph& graph, const Lattice& lattice, const Landform& landform,
       const Bedrock& bedrock)
      : graph_(graph),
        lattice_(lattice),
        landform_(landform),
        cell_m_(static_cast<float>(lattice.cell_m())),
        base_m_(bedrock.lowering().base_m),
        lakes_(find_lakes(graph, lattice, landform, bedrock)),
        ends_(graph.nodes.size()),
        deepest_m_(graph.nodes.size()) {
    for (std::size_t k = 0; k < ends_.size(); ++k) {
      const RootGraph::Node& node = graph.nodes[k];
      const float sea_level = landform.sea_level;
      ends_[k] = {
          .level = sea_level, .floor = sea_level, .ground = node.ground, .outfall = sea_level};
      ends_[k].plateau = node.plateau;
      ends_[k].rock = node.rock + 0.5F * landform.variety * swing(node.site.id, 2);
    }
    measure_relief();
    std::vector<float> heights(ends_.size(), landform.sea_level);
    for (const std::uint32_t k : graph.land) {
      // Without some roughness, rivers on an even slope would run side by side and never meet.
      const float roughness_m = 0.3F * deepest_m_[k] + 1e-2F;
      heights[k] = graph.nodes[k].ground + roughness_m * chance(graph.nodes[k].site.id, 3);
    }
    for (int round = 0; round < rounds; ++round) {
      bedrock.visit().call().check();
      flood_ = flood(graph, heights, lakes_);
      cut();
      for (const std::uint32_t k : flood_.order) heights[k] = std::max(ends_[k].level, levels_[k]);
    }
  }

  std::vector<Reach> reaches() {
    std::vector<std::uint32_t> main_donor(ends_.size(), no_node);
    const std::vector<float> rises_m = mean_rises();
    for (const std::uint32_t k : flood_.order) {
      shape_valley(k, rises_m[k]);
      if (flood_.receiver[k] == no_node) continue;
      std::uint32_t& best = main_donor[flood_.receiver[k]];
      if (best == no_node || ends_[k].flow > ends_[best].flow) best = k;
    }
    const auto at = [&](std::uint32_t k) { return graph_.nodes[k].site.at; };
    const auto way_at = [&](std::uint32_t k) {
      const Vec inward = main_donor[k] == no_node ? Vec{} : direction(at(k) - at(main_donor[k]));
      const std::uint32_t next = flood_.receiver[k];
      return direction(inward + (next == no_node ? Vec{} : direction(at(next) - at(k))));
    };
    std::vector<Reach> reaches;
    reaches.reserve(flood_.order.size());
    std::vector<bool> is_left_handed(ends_.size());
    for (const std::uint32_t k : flood_.order) {
      const std::uint32_t next = flood_.receiver[k];
      if (next == no_node) continue;
      const bool goes_on = main_donor[next] == k;
      const std::uint64_t id = graph_.nodes[k].site.id;
      is_left_handed[k] = goes_on ? static_cast<bool>(is_left_handed[next]) : id % 2 == 0;
      Reach reach{.id = id,
                  .head = ends_[k],
                  .foot = ends_[next],
                  .lake = std::max(levels_[k], levels_[next]),
                  .is_last = flood_.receiver[next] == no_node,
                  .is_left_handed = is_left_handed[k],
                  .is_drawn = graph_.nodes[k].outlet == next};
      reach.run(at(k), at(next), lattice_);
      reach.head.heading = reach.heading_of(way_at(k));
      reach.foot.heading =
          reach.heading_of(goes_on ? way_at(next) : reach.along + way_at(next) * 0.3);
      reach.foot.flow = ends_[k].flow;
      reach.head.flow -= own_flow(k) / 2;
      if (graph_.nodes[next].role == Role::sea) reach.foot.slope = reach.head.slope;
      if (!goes_on || graph_.nodes[next].role == Role::sea) {
        reach.flat_m = std::min(ends_[next].plain_m, 0.7F * reach.length_m);
        reach.foot.plain_m = reach.head.plain_m;
      }
      reaches.push_back(reach);
    }
    return reaches;
  }

 private:
  float own_flow(std::uint32_t k) const {
    return Landform::flow_from(double{cell_m_} * cell_m_, graph_.nodes[k].rain_mm);
  }

  float distance_m(std::uint32_t k) const {
    return static_cast<float>(
        length(graph_.nodes[k].site.at - graph_.nodes[flood_.receiver[k]].site.at));
  }

  /// Valleys are deep where the ground is uneven. A plain has shallow ones, even if it is high.
  void measure_relief() {
    std::vector<std::pair<float, float>> spans(ends_.size());
    for (std::size_t k = 0; k < spans.size(); ++k) {
      spans[k].first = spans[k].second = std::max(graph_.nodes[k].ground, base_m_);
    }
    for (int pass = 0; pass < 2; ++pass) {
      const std::vector<std::pair<float, float>> before = spans;
      for (const std::uint32_t k : graph_.land) {
        for (const RootGraph::Link& link : graph_.links_of(k)) {
          spans[k] = {std::min(spans[k].first, before[link.to].first),
                      std::max(spans[k].second, before[link.to].second)};
        }
      }
    }
    for (const std::uint32_t k : graph_.land) {
      const float height_m = std::max(graph_.nodes[k].ground - base_m_, 0.0F);
      const float relief_m =
          depth_from_relief * (spans[k].second - spans[k].first) + depth_from_height * height_m;
      const float most_m = 0.6F * landform_.limit(ends_[k].rock) * mean_distance * cell_m_;
      deepest_m_[k] =
          std::min(relief_m * landform_.relief * gentle_exp(0.4F * ends_[k].rock), most_m);
    }
  }

  /// Sums the flows, and gives the highest that each node's water may stand: no higher than its
  /// ground or its lake, or than any water that feeds it.
  std::vector<float> gather() {
    std::vector<float> ceilings(ends_.size());
    for (const std::uint32_t k : flood_.order) {
      ends_[k].flow = own_flow(k);
      ceilings[k] = std::max(graph_.nodes[k].ground, lakes_.levels[k]);
    }
    for (auto k = flood_.order.rbegin(); k != flood_.order.rend(); ++k) {
      const std::uint32_t next = flood_.receiver[*k];
      if (next == no_node || graph_.nodes[next].role == Role::sea) continue;
      ends_[next].flow += ends_[*k].flow;
      const float fall_m = lakes_.levels[next] == no_lake ? 2 * Landform::least_fall * cell_m_ : 0;
      ceilings[next] = std::min(ceilings[next], ceilings[*k] - fall_m);
    }
    return ceilings;
  }

  void cut() {
    const std::vector<float> ceilings = gather();
    // A lake with an outlet drains down to its lowest inlet, and spills over the node after it.
    LakeLevels drained(ends_.size(), no_lake);
    std::vector<float> sills(ends_.size(), no_lake);
    levels_.assign(ends_.size(), no_lake);
    for (const std::uint32_t k : flood_.order) {
      if (lakes_.levels[k] == no_lake) continue;
      const std::uint32_t next = flood_.receiver[k];
      drained[k] = next == no_node            ? lakes_.levels[k]
                   : drained[next] == no_lake ? ceilings[k]
                                              : drained[next];
      if (next != no_node && graph_.nodes[k].ground >= drained[k]) continue;
      levels_[k] = drained[k];
      if (next != no_node && levels_[next] == no_lake)
        sills[next] = std::max(sills[next], levels_[k]);
    }
    for (const std::uint32_t k : flood_.order) {
      if (levels_[k] == no_lake) {
        cut_river(k, std::min(ceilings[k], graph_.nodes[k].ground - 0.15F * deepest_m_[k]),
                  sills[k]);
      } else {
        fill_lake(k);
      }
    }
  }

  /// The level of the water at a node that has been cut.
  float water_at(std::uint32_t k) const { return std::max(ends_[k].level, levels_[k]); }

  void cut_river(std::uint32_t k, float ceiling, float sill) {
    ReachEnd& end = ends_[k];
    const std::uint32_t next = flood_.receiver[k];
    const float below = next == no_node ? graph_.nodes[k].ground : water_at(next);
    const float run_m = next == no_node ? 0 : distance_m(k);
    const float catchment = std::sqrt(Landform::cells_drained(end.flow, cell_m_));
    const float gap_m = std::max(ceiling - below, 0.0F);
    const float share =
        run_m / (run_m + stream_power * cell_m_ * catchment * landform_.relief + 1e-3F);
    const float shallowest =
        graph_.nodes[k].ground - deepest_m_[k] * (0.2F + 2.2F * catchment / (catchment + 5));
    const float rise_m = std::max(gap_m * share, std::min(shallowest - below, 0.7F * gap_m));
    end.level = std::max(below + std::max(rise_m, Landform::least_fall * run_m), sill);
  }

  void fill_lake(std::uint32_t k) {
    const std::uint32_t next = flood_.receiver[k];
    if (next != no_node) levels_[k] = water_at(next);
    const float shallows_m = 2 + landform_.bank_m(ends_[k].flow);
    ends_[k].level =
        std::min(graph_.nodes[k].ground - 0.3F * deepest_m_[k], levels_[k] - shallows_m);
  }

  /// How far the land around each node must stand above its river for the mean to be the ground's.
  /// Neighbours even that out, so that a deep valley is also a wide one.
  std::vector<float> mean_rises() const {
    std::vector<float> rises_m(ends_.size(), -1);
    for (const std::uint32_t k : flood_.order) {
      if (levels_[k] == no_lake) rises_m[k] = std::max(ends_[k].ground - ends_[k].level, 0.0F);
    }
    for (int pass = 0; pass < 3; ++pass) {
      const std::vector<float> before = rises_m;
      for (const std::uint32_t k : flood_.order) {
        for (const RootGraph::Link& link : graph_.links_of(k)) {
          if (std::min(before[k], before[link.to]) >= 0)
            rises_m[k] += (before[link.to] - before[k]) / 7;
        }
      }
    }
    for (const std::uint32_t k : flood_.order) {
      if (levels_[k] != no_lake) rises_m[k] = ends_[k].ground - ends_[k].level;
    }
    return rises_m;
  }

  void shape_valley(std::uint32_t k, float rise_m) {
    ReachEnd& end = ends_[k];
    const std::uint32_t next = flood_.receiver[k];
    const float fall =
        next == no_node ? 0 : std::max(end.level - ends_[next].level, 0.0F) / distance_m(k);
    end.floor = end.level + landform_.bank_m(end.flow);
    if (landform_.has_gorges(cell_m_) && levels_[k] == no_lake) {
      end.gorge = between(0.6F * (end.level + rise_m - end.floor), 0,
                          landform_.gorge_m(end.ground - base_m_,
                                            rise_m / (mean_distance * cell_m_), end.rock, cell_m_));
    }
    end.plain_m = std::min(landform_.plain_m(end, fall, cell_m_), 0.3F * cell_m_);
    const float wanted = (end.level + rise_m - end.floor - end.gorge) /
                         (mean_distance * (cell_m_ - 2 * end.plain_m));
    end.slope = std::max(
        {std::min(wanted, 1.5F * landform_.limit(end.rock)), 1.1F * fall, Landform::least_slope});
    end.lift = landform_.lift_for(end);
    const bool is_wet = next == no_node || landform_.is_wet(end.flow) || levels_[k] != no_lake;
    end.outfall = is_wet ? water_at(k) : ends_[next].outfall;
  }

  const RootGraph& graph_;
  const Lattice& lattice_;
  const Landform& landform_;
  float cell_m_;
  float base_m_;
  Lakes lakes_;        ///< as the ground would have them
  LakeLevels levels_;  ///< as the rivers allow
  std::vector<ReachEnd> ends_;
  std::vector<float> deepest_m_;  ///< the usual depth of a valley there
  Flood flood_;
};

}  // namespace

std::vector<Reach> solve_root(const RootGraph& graph, const Lattice& lattice,
                              const Landform& landform, const Bedrock& bedrock) {
  return Root(graph, lattice, landform, bedrock).reaches();
}

}  // namespace knoll::terrain

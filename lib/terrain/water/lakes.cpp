#include "terrain/water/lakes.hpp"

namespace knoll::terrain {
namespace {

/// In land with no sea, a hollow of this many nodes has no outlet. Draining it would take a gorge
/// all the way to the lowest ground.
constexpr std::size_t smallest_closed_basin = 16;

/// A lake stands no more than this many times as far above the sea as any ground that it covers.
/// That leaves a margin within Landform::coast_steepness, beyond which no land could hold it in.
constexpr float highest_over_bed = 2.6F;
/// The sea may come between nodes, so the ground is probed along rays from a lake's lowest few.
constexpr std::size_t most_probed = 32;
constexpr std::array<double, 4> probe_cells = {0.25, 0.5, 0.8, 1.15};
constexpr std::array<std::array<double, 2>, 8> probe_ways = {
    {{1, 0}, {0.7, 0.7}, {0, 1}, {-0.7, 0.7}, {-1, 0}, {-0.7, -0.7}, {0, -1}, {0.7, -0.7}}};

/// The land that claim() takes, as far as it can be reached from `start` over such land.
template <class Claim>
std::vector<std::uint32_t> spread(const RootGraph& graph, std::uint32_t start, const Claim& claim) {
  std::vector<std::uint32_t> members;
  if (claim(start)) members.push_back(start);
  for (std::size_t next = 0; next < members.size(); ++next) {
    for (const RootGraph::Link& link : graph.links_of(members[next])) {
      if (graph.nodes[link.to].role == RootGraph::Role::land && claim(link.to))
        members.push_back(link.to);
    }
  }
  return members;
}

class Hollows {
 public:
  Hollows(const RootGraph& graph, const Lattice& lattice, const Landform& landform,
          const Bedrock& bedrock)
      : graph_(graph),
        lattice_(lattice),
        bedrock_(bedrock),
        landform_(landform),
        ground_(graph.nodes.size()),
        is_seen_(graph.nodes.size()),
        lakes_{LakeLevels(graph.nodes.size(), no_lake), {}} {
    for (std::size_t k = 0; k < ground_.size(); ++k) {
      ground_[k] = std::max(graph.nodes[k].ground - graph.nodes[k].notch_m, landform.sea_level);
    }
    flood_ = flood(graph, ground_, {});
    // The flood takes the nodes in order of the height that water must reach to leave them.
    brims_ = ground_;
    float water = landform.sea_level;
    for (const std::uint32_t k : flood_.order) {
      water = flood_.receiver[k] == no_node ? ground_[k] : std::max(water, ground_[k]);
      brims_[k] = water;
    }
  }

  Lakes fill() && {
    bool has_sea = true;
    for (std::size_t i = 0; i < flood_.order.size(); ++i) {
      const std::uint32_t k = flood_.order[i];
      if (flood_.receiver[k] == no_node) {
        has_sea = false;
        fill_lowest(i);
      }
      if (!is_seen_[k] && brims_[k] > ground_[k]) fill_hollow(k, has_sea);
    }
    return std::move(lakes_);
  }

 private:
  /// The highest that a lake may stand over ground of this height.
  float highest_over(float ground) const {
    return landform_.sea_level + highest_over_bed * (ground - landform_.sea_level);
  }

  /// Lowers the level of a lake over some nodes until it would reach no ground that is too low.
  float clear_of_sea(std::vector<std::uint32_t> nodes, float level) const {
    std::ranges::sort(nodes, {}, [&](std::uint32_t k) { return std::pair{ground_[k], k}; });
    level = std::min(level, highest_over(ground_[nodes.front()]));
    nodes.resize(std::min(nodes.size(), most_probed));
    std::vector<Vec> probes;
    for (const std::uint32_t k : nodes) {
      // Between nodes, the ground may dip about as far as it differs from one to the next.
      const auto may_dip = [&](const RootGraph::Link& link) {
        return highest_over(ground_[k] - std::abs(ground_[link.to] - ground_[k])) < level;
      };
      if (ground_[k] >= level || std::ranges::none_of(graph_.links_of(k), may_dip)) continue;
      const Window view = lattice_.around(graph_.nodes[k].site.at, 0);
      for (const auto& [across, down] : probe_ways) {
        const Vec way = (view.across * across + view.down * down) * lattice_.cell_m();
        for (const double cells : probe_cells) {
          probes.push_back(lattice_.settled(view.centre + way * cells));
        }
      }
    }
    const std::vector<float> heights = bedrock_.heights(probes, lattice_.cell_m() * probe_detail);
    float sill = 0;
    for (std::size_t i = 0; i < heights.size(); ++i) {
      sill = i % probe_cells.size() == 0 ? heights[i] : std::max(sill, heights[i]);
      level = std::min(level, std::max(sill, highest_over(heights[i])));
    }
    return level;
  }

  void fill_to(std::uint32_t bottom, float level) {
    spread(graph_, bottom, [&](std::uint32_t k) {
      const bool is_under = lakes_.levels[k] == no_lake && (ground_[k] < level || k == bottom);
      if (is_under) lakes_.levels[k] = level;
      return is_under;
    });
  }

  /// The lake covers up to a few dozen nodes, or is a pond if the land is level.
  void fill_lowest(std::size_t first) {
    const std::vector<std::uint32_t>& order = flood_.order;
    std::size_t end = first + 1;
    while (end < order.size() && flood_.receiver[order[end]] != no_node) ++end;
    const float level = brims_[order[first + 1 + std::min<std::size_t>((end - first) / 100, 30)]];
    fill_to(order[first], std::min(level, highest_over(ground_[order[first]])));
    lakes_.sinks.push_back(order[first]);
  }

  void fill_hollow(std::uint32_t start, bool has_sea) {
    const float brim = brims_[start];
    const std::vector<std::uint32_t> hollow = spread(graph_, start, [&](std::uint32_t k) {
      const bool is_in = !is_seen_[k] && brims_[k] == brim && ground_[k] < brim;
      if (is_in) is_seen_[k] = true;
      return is_in;
    });
    const std::uint32_t bottom =
        std::ranges::min(hollow, {}, [&](std::uint32_t k) { return ground_[k]; });
    if (lakes_.levels[bottom] != no_lake) return;
    const float luck = chance(math::mix(graph_.nodes[bottom].site.id, 6), 0);
    const bool is_closed = !has_sea && hollow.size() >= smallest_closed_basin;
    // A desert has little water to fill its hollows with.
    const float damp = saturate(0.3F + graph_.nodes[bottom].rain_mm / 300);
    const float wanted = landform_.lakes * (landform_.lakes < 1 ? damp : 1);
    const float share = is_closed ? 0.05F + 0.5F * wanted * luck
                                  : saturate(1.5F * wanted - 1.6F * luck * (1 - wanted));
    const float level =
        std::max(clear_of_sea(hollow, ground_[bottom] + 0.9F * share * (brim - ground_[bottom])),
                 ground_[bottom]);
    if (is_closed) lakes_.sinks.push_back(bottom);
    if (is_closed || level > std::max(ground_[bottom], landform_.sea_level + 1) + 1)
      fill_to(bottom, level);
  }

  const RootGraph& graph_;
  const Lattice& lattice_;
  const Bedrock& bedrock_;
  const Landform& landform_;
  std::vector<float> ground_;
  Flood flood_;
  std::vector<float> brims_;
  std::vector<bool> is_seen_;
  Lakes lakes_;
};

}  // namespace

Lakes find_lakes(const RootGraph& graph, const Lattice& lattice, const Landform& landform,
                 const Bedrock& bedrock) {
  return Hollows(graph, lattice, landform, bedrock).fill();
}

}  // namespace knoll::terrain

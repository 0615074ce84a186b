// A node stays where it is at every finer level. So a route can move up to a coarser level at any
// node that the two share, and every station still lies on the river.
#include "terrain/water/tracing.hpp"

#include <optional>

#include "terrain/water/course.hpp"

namespace knoll::terrain {
namespace {

/// Where a route joins the network.
struct Entry {
  Reach reach;
  float share;
};

/// The reach whose hillside or channel `start` lies on.
std::optional<Entry> find_entry(const Network& network, const Bedrock& bedrock, const Vec& start,
                                float surface_m, int level) {
  const Landform& landform = network.landform();
  const Lattice& lattice = network.lattice(level);
  const double sight_m = 2 * hillside_reach * lattice.cell_m();
  const Selection near = network.select(bedrock, level, lattice.around(start, sight_m));
  std::optional<Entry> entry;
  std::pair<int, double> best;
  for (const Reach* reach : near.valleys) {
    if (reach->is_knoll) continue;
    const auto share = static_cast<float>(
        std::clamp(dot(start - reach->from, reach->along) / reach->length_m, 0.0, 1.0));
    const Meanders meanders =
        level == network.last_level() ? Meanders::of(*reach, landform) : Meanders{};
    const double distance_m = length(channel_at(*reach, meanders, share) - start);
    const ReachEnd here = between(reach->head, reach->foot, share);
    const double inside_m = landform.half_width_m(here.flow) - distance_m;
    const double above_m = water_level(*reach, landform, share) - surface_m;
    // First a channel that it is in, then the steepest way down, and last the least way up.
    std::pair<int, double> rank = {0, -above_m};
    if (above_m <= 0)
      rank = {1, (1e-3 - above_m) / (distance_m + 0.1 * lattice.cell_m()) / (distance_m + 1)};
    if (landform.is_wet(here.flow) && inside_m > 0) rank = {2, inside_m};
    if (entry && rank <= best) continue;
    best = rank;
    entry = {*reach, share};
  }
  return entry;
}

class Walk {
 public:
  Walk(const Network& network, const Bedrock& bedrock, const Entry& entry, int level)
      : network_(network), bedrock_(bedrock), entry_(entry), first_level_(level) {}

  /// Takes at least `steps` at each level, and stays at `coarsest` once it is there.
  Route run(int steps, int coarsest) const {
    const Landform& landform = network_.landform();
    Route route;
    Reach reach = entry_.reach;
    int level = first_level_;
    add_stations(reach, landform, entry_.share, route);
    for (int taken = 0; !reach.is_last && route.back().level > landform.sea_level; ++taken) {
      bedrock_.visit().call().check();
      const Vec node = reach.to;
      reach = network_.reach_from(bedrock_, level, node);
      if (taken >= steps && level > coarsest && reach.age > 0) {
        reach = network_.reach_from(bedrock_, --level, node);
        taken = 0;
      }
      if (level == first_level_ && level == network_.last_level()) {
        route.pop_back();
        add_stations(reach, landform, 0, route);
      } else {
        route.back().flow = landform.is_wet(reach.head.flow) ? reach.head.flow : 0;
        add_stations(reach, landform, 1, route);
      }
    }
    return route;
  }

 private:
  const Network& network_;
  const Bedrock& bedrock_;
  const Entry& entry_;
  int first_level_;
};

double length_of(const Route& route) {
  double total_m = 0;
  for (std::size_t k = 1; k < route.size(); ++k) {
    total_m += length(route[k].at - route[k - 1].at);
  }
  return total_m;
}

}  // namespace

void add_stations(const Reach& reach, const Landform& landform, float first_share,
                  std::vector<Station>& stations) {
  // Only a channel that was given room is sure to cross no other; the rest keep to their line.
  const bool curves = reach.room[0] <= reach.length_m;
  const Meanders meanders =
      curves && !reach.has_wide_channel ? Meanders::of(reach, landform) : Meanders{};
  const int steps = curves ? 3 + static_cast<int>(6 * meanders.waves) : 1;
  const auto add = [&](float share) {
    const float flow = share < 1 ? between(reach.head, reach.foot, share).flow : reach.foot.flow;
    stations.push_back({channel_at(reach, meanders, share), water_level(reach, landform, share),
                        landform.is_wet(flow) ? flow : 0});
  };
  add(first_share);
  for (int step = 1; step <= steps; ++step) {
    const float share = static_cast<float>(step) / static_cast<float>(steps);
    if (share > first_share) add(share);
  }
}

Route trace(const Network& network, const Bedrock& bedrock, const Vec& start, float surface_m,
            int level, int most_steps) {
  const std::optional<Entry> entry = find_entry(network, bedrock, start, surface_m, level);
  if (!entry) return {};
  const Walk walk(network, bedrock, *entry, level);
  // A hasty walk finds how long the way is, which says how coarse a level it needs.
  const double length_m = 1.3 * length_of(walk.run(8, 0));
  int coarsest = level;
  while (coarsest > 0 && length_m / network.lattice(coarsest).cell_m() > most_steps) --coarsest;
  return walk.run(40, coarsest);
}

}  // namespace knoll::terrain

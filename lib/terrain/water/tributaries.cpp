// New valleys grow from the sites of a stand, in three steps that each look one link further.
//
//  1. A site with a way down to a river or the sea is a stem, and sinks its valley to suit that.
//  2. Every site picks a river or a stem to drain to. A stem picks only what is lower than itself,
//     so a chain of them can run on beside a river for any length, and is still sure to end in one.
//  3. The other sites, the twigs, sink their valleys to suit what they picked.
#include "terrain/water/tributaries.hpp"

#include "terrain/water/sinking.hpp"

namespace knoll::terrain {
namespace {

using Role = Spot::Role;
using Near = Surroundings::Near;

// A site ranks its ways down by their steepness, as a share of what is usual there, and these are
// added to that. They were fitted to surveyed relief, for valleys as long and as parallel as real.

/// For pointing where the nearest river is going. Square junctions would give a maze.
constexpr float leaning_downstream = 1.2F;
/// A river that drains this many cells has half that effect.
constexpr float cells_of_a_trunk = 230;
/// For pointing straight down the slope.
constexpr float leaning_downhill = 0.45F;
constexpr float pull_of_a_stem = 0.1F;
/// The head of a valley draws others to it, and so the valley grows longer.
constexpr float pull_of_a_source = 0.2F;
/// An old node has had its chance of tributaries. Without this they would meet there in stars.
constexpr float crowding_of_old_nodes = 0.3F;
/// Each node also shuns one of its banks, so that valleys join a river from left and right in turn.
constexpr float crowding_of_a_bank = 0.35F;
/// A little chance keeps the valleys on an even slope from running exactly side by side.
constexpr float unsureness = 0.074F;

Vec offset_of(const Near& near) { return {near.offset[0], near.offset[1], near.offset[2]}; }

/// A site under a lake joins only what is under it too.
bool leaves_lake(const Spot& site, const Spot& other) {
  return site.drowning != no_lake &&
         (other.drowning != site.drowning || other.surface >= site.drowning);
}

/// Whether a stem, whose valley is already sunk, can drain to another spot.
bool can_drain(const Spot& stem, const Spot& other, float distance_m) {
  const float fall_m = Landform::least_fall * distance_m;
  return other.end.floor + fall_m < stem.end.floor && other.end.level + fall_m < stem.end.level &&
         other.end.flow >= stem.end.flow && other.lake == stem.lake;
}

class Growth {
 public:
  Growth(Stand& stand, const Lattice& lattice, const Sinking& sinking, std::vector<Reach>& reaches)
      : stand_(stand),
        spots_(stand.spots),
        lattice_(lattice),
        landform_(sinking.landform),
        sinking_(sinking),
        cell_m_(sinking.cell_m),
        reaches_(reaches),
        leanings_(reaches.size()) {
    std::ranges::transform(reaches, leanings_.begin(),
                           [this](const Reach& river) { return leaning_of(river); });
  }

  void grow(const Window& window) {
    const double link_m = longest_reach * lattice_.cell_m();
    const Neighbours neighbours(stand_.places, window.grown(3 * link_m), link_m);
    const auto sites_within = [&](int links) {
      std::vector<std::uint32_t> sites;
      for (std::uint32_t k = stand_.first_site; k < spots_.size(); ++k) {
        if (!spots_[k].is_water() && window.holds(stand_.places[k], links * link_m)) {
          sites.push_back(k);
        }
      }
      return sites;
    };
    for (const std::uint32_t k : sites_within(2)) {
      around_.look(neighbours, k, link_m);
      bank_up(spots_[k]);
      find_outlet(k);
    }
    for (const std::uint32_t k : sites_within(1)) {
      around_.look(neighbours, k, link_m);
      find_receiver(k);
    }
    for (const std::uint32_t k : sites_within(0)) {
      reaches_.push_back(spots_[k].receiver == Spot::nobody ? knoll_at(k) : reach_from(k));
    }
  }

 private:
  struct Way {
    std::pair<float, std::uint64_t> rank;
    const Near* link;
  };

  /// How strongly the valleys beside a river turn to run with it. Gullies run straight down a
  /// hillside, and so do the valleys beside a large river, unless it falls steeply.
  float leaning_of(const Reach& river) const {
    const ReachEnd& head = river.head;
    const float cells = Landform::cells_drained(head.flow, cell_m_);
    const float fall = saturate((head.floor - river.foot.floor) / (river.length_m * head.slope));
    const float gully_m = 9 * landform_.finest_m * gentle_exp(0.28F * head.rock);
    return leaning_downstream * Landform::outgrown(gully_m, cell_m_) * cells_of_a_trunk /
               (cells_of_a_trunk + cells) +
           0.5F * fall;
  }

  /// Where a low plain has eaten into the side of a high valley, the ground has a step, which each
  /// level would sharpen. A site at the foot of one is raised onto a slope that rests against it.
  void bank_up(Spot& site) const {
    const float rest = std::max(0.7F * landform_.limit(site.end.rock), 1.1F * site.end.slope);
    const Near* highest = nullptr;
    std::pair<float, std::uint64_t> best = {site.surface, 0};
    for (const Near& near : around_.all()) {
      if (near.index >= stand_.first_site) continue;
      const Spot& river = spots_[near.index];
      const std::pair rank = {river.end.floor - rest * std::sqrt(near.square_m), river.id};
      if (rank <= best) continue;
      best = rank;
      highest = &near;
    }
    if (highest == nullptr || site.drowning != no_lake) return;
    const float share = saturate((best.first - site.surface) / (0.1F * rest * cell_m_));
    site.surface = site.end.floor = best.first;
    site.end.slope += share * (rest - site.end.slope);
    site.uphill = site.uphill * (1 - share) + direction(offset_of(*highest)) * (share * rest);
  }

  /// The best of `ways_` that crosses nothing, or null.
  const Near* best_way(std::uint32_t k) {
    while (!ways_.empty()) {
      const auto best = std::ranges::max_element(ways_, {}, &Way::rank);
      const Near& link = *best->link;
      if (link.index == spots_[k].outlet) return &link;
      if (around_.is_clear(link) && !stand_.crosses_a_river(k, link.index)) return &link;
      *best = ways_.back();
      ways_.pop_back();
    }
    return nullptr;
  }

  void find_outlet(std::uint32_t k) {
    Spot& site = spots_[k];
    ways_.clear();
    for (const Near& near : around_.all()) {
      const Spot& other = spots_[near.index];
      if (!other.is_water()) continue;
      const float slope = (site.surface - other.surface) / std::sqrt(near.square_m);
      if (other.role == Role::river) site.backing = std::max(site.backing, -slope);
      if (slope > 0 && !leaves_lake(site, other)) ways_.push_back({{slope, other.id}, &near});
    }
    const Near* link = best_way(k);
    if (link == nullptr) return;
    site.role = Role::stem;
    site.outlet = link->index;
    site.end = sinking_.valley(site, spots_[site.outlet], std::sqrt(link->square_m));
    site.lake = spots_[site.outlet].lake;
  }

  /// What is added to the rank of a link, which runs along `way`, for where it ends.
  float pull_of(std::uint32_t to, const Vec& way) const {
    if (to >= stand_.first_site) return spots_[to].is_water() ? 0 : pull_of_a_stem;
    const Reach& river = reaches_[to];
    if (river.is_first) return pull_of_a_source;
    const bool is_shunned = (dot(way, river.side) < 0) == (river.id % 2 == 0);
    return -crowding_of_old_nodes * lesser(river.age, 3) - (is_shunned ? crowding_of_a_bank : 0);
  }

  /// The same for running with the river that starts at `guide`, unless that is the sea.
  float leaning_with(std::uint32_t guide, const Vec& way) const {
    if (guide >= stand_.first_site) return 0;
    return leanings_[guide] * static_cast<float>(dot(way, spots_[guide].way));
  }

  void find_receiver(std::uint32_t k) {
    Spot& site = spots_[k];
    const bool is_stem = site.role == Role::stem;
    const float usual_slope =
        is_stem ? (site.surface - spots_[site.outlet].surface) / distance_m(k, site.outlet)
                : site.end.slope + Landform::least_slope;
    const Vec uphill = direction(site.uphill);
    ways_.clear();
    for (const Near& near : around_.all()) {
      const Spot& other = spots_[near.index];
      if (other.role == Role::twig || leaves_lake(site, other)) continue;
      const float run_m = std::sqrt(near.square_m);
      if (is_stem && near.index != site.outlet && !can_drain(site, other, run_m)) continue;
      const Vec way = offset_of(near) * (1 / run_m);
      const float leaning =
          is_stem ? leaning_with(site.outlet, way)
                  : 0.29F * leaning_with(other.is_water() ? near.index : other.outlet, way);
      const float rank = (site.surface - other.surface) / (run_m * usual_slope) + leaning -
                         leaning_downhill * static_cast<float>(dot(way, uphill)) +
                         pull_of(near.index, way) +
                         unsureness * swing((site.id ^ other.id) * 0x9e3779b97f4a7c15, 3);
      ways_.push_back({{rank, other.id}, &near});
    }
    const Near* link = best_way(k);
    if (link == nullptr) return;
    site.receiver = link->index;
    site.way = direction(offset_of(*link));
    Spot& receiver = spots_[site.receiver];
    const auto claim = [&](std::uint32_t donor) {
      return std::pair{spots_[donor].role == Role::stem, spots_[donor].id};
    };
    if (receiver.main_donor == Spot::nobody || claim(receiver.main_donor) < claim(k)) {
      receiver.main_donor = k;
    }
  }

  float distance_m(std::uint32_t a, std::uint32_t b) const {
    return static_cast<float>(length(stand_.places[a] - stand_.places[b]));
  }

  Reach reach_from(std::uint32_t k) const {
    const Spot& site = spots_[k];
    const Spot& receiver = spots_[site.receiver];
    const bool is_first = site.main_donor == Spot::nobody;
    const ReachEnd head = site.role == Role::twig
                              ? sinking_.valley(site, receiver, distance_m(k, site.receiver))
                          : is_first ? sinking_.source(site)
                                     : site.end;
    Reach reach{.id = site.id,
                .head = head,
                .foot = receiver.end,
                .lake = receiver.lake,
                .is_first = is_first,
                .is_last = receiver.role == Role::sea,
                .is_left_handed = site.id % 2 == 0};
    reach.run(stand_.places[k], stand_.places[site.receiver], lattice_);
    reach.flat_m = std::min(receiver.end.plain_m, 0.7F * reach.length_m);
    reach.head.heading = is_first ? 0.15F * swing(math::mix(site.id, 5), 0)
                                  : reach.heading_of(spots_[site.main_donor].way + reach.along);
    reach.head.lean = static_cast<float>(dot(site.uphill, reach.side));
    // A stream starts small, and gathers its flow along the reach.
    if (is_first) reach.head.flow /= site.role == Role::stem ? 5 : 2;

    ReachEnd& foot = reach.foot;
    foot.heading = reach.heading_of(reach.along + receiver.way * (receiver.is_water() ? 0.23F : 1));
    foot.lean = receiver.is_water() ? reach.head.lean * 0.48F
                                    : static_cast<float>(dot(receiver.uphill, reach.side));
    foot.flow = head.flow;
    foot.plain_m = head.plain_m;
    foot.incision = head.incision;
    foot.slope = reach.is_last ? head.slope : std::max(foot.slope, head.slope / 2);
    if (reach.is_last) foot.rock = head.rock;
    return reach;
  }

  Reach knoll_at(std::uint32_t k) const {
    const Spot& site = spots_[k];
    const Vec& place = stand_.places[k];
    Reach reach{
        .id = site.id, .head = site.end, .lake = site.lake, .is_last = true, .is_knoll = true};
    reach.head.flow = reach.head.incision = reach.head.lean = 0;
    reach.head.slope = std::max(reach.head.slope, Landform::least_slope);
    reach.head.level = site.surface;
    reach.foot = reach.head;
    reach.run(place, place + lattice_.around(place, 0).across * (cell_m_ / 64), lattice_);
    return reach;
  }

  Stand& stand_;
  std::vector<Spot>& spots_;
  const Lattice& lattice_;
  const Landform& landform_;
  const Sinking& sinking_;
  float cell_m_;
  std::vector<Reach>& reaches_;
  std::vector<float> leanings_;  ///< of the rivers
  Surroundings around_;
  std::vector<Way> ways_;
};

}  // namespace

void grow_tributaries(ReachList coarser, const Window& window, const Lattice& lattice,
                      const Landform& landform, const Bedrock& bedrock,
                      std::vector<Reach>& reaches) {
  Stand stand(reaches, coarser, window.grown(tributary_sight * lattice.cell_m()), lattice, landform,
              bedrock);
  const Sinking sinking{landform, static_cast<float>(lattice.cell_m()), bedrock.lowering().base_m};
  Growth(stand, lattice, sinking, reaches).grow(window);
}

}  // namespace knoll::terrain

// Each cell that no river passes through offers a site, at the height of the coarser level's
// ground.
//
//  1. Every site picks its steepest way down. One that picks a river or the sea is a stem.
//  2. A stem gathers the flow of the sites that picked it, and sinks its valley.
//  3. Every other site becomes a twig, on the best stem or river within reach.
//
// A valley is sunk as far as its steeper sides raise the ground, so the mean stays where it was.
#include "terrain/water/tributaries.hpp"

#include "terrain/water/neighbours.hpp"
#include "terrain/water/painting.hpp"

namespace knoll::terrain {
namespace {

constexpr std::uint32_t nobody = ~std::uint32_t{0};

/// A valley is sunk by these shares of a cell, times how much steeper its sides became, and times
/// how steep they were. They were tuned so that the mean height stays the same from level to level.
constexpr float sink_for_steepening = 0.7F;
constexpr float sink_for_slope = 0.15F;
/// A valley's head stays at least this share of the way up from its mouth to the ground.
constexpr float least_climb = 0.35F;
/// An old node has had its chance of tributaries. Without this they would meet there in stars.
constexpr float crowding_of_old_nodes = 0.4F;
/// A tributary that joins its river pointing downstream seems this much steeper. That gives long
/// valleys side by side, where square junctions would give a maze.
constexpr float leaning_downstream = 0.6F;

struct Node {
  enum class Role : std::uint8_t { river, sea, stem, twig };

  Role role;
  std::uint64_t id = 0;
  float surface = 0;  ///< what a neighbour compares, to find its steepest way down
  ReachEnd end = {};
  Vec way = {};  ///< in which its river runs
  float lake = no_lake;
  std::uint32_t receiver = nobody;
  std::uint32_t main_donor = nobody;
  /// The steepest rise to an older valley nearby, which a gentler hillside would undercut.
  float backing = 0;
  float crowding = 0;         ///< how much less steep a way down to it seems
  std::int64_t gathered = 0;  ///< its donors' flow, in whole steps so that their order is nothing
};

class Growth {
 public:
  Growth(const Window& window, const Lattice& lattice, const Landform& landform,
         std::vector<Reach>& reaches)
      : window_(window),
        lattice_(lattice),
        landform_(landform),
        cell_m_(static_cast<float>(lattice.cell_m())),
        link_m_(longest_reach * lattice.cell_m()),
        flow_step_(Landform::flow_from(lattice.cell_m() * lattice.cell_m(), 1) / 1024),
        reaches_(reaches),
        middles_(middles_of(reaches)),
        rivers_(middles_, window.grown(4 * link_m_), 1.4 * cell_m_) {}

  void add_rivers() {
    points_.reserve(3 * reaches_.size());
    nodes_.reserve(3 * reaches_.size());
    for (const Reach& reach : reaches_) {
      points_.push_back(reach.from);
      nodes_.push_back({Node::Role::river, reach.id, reach.head.floor + 0.5F * reach.head.gorge,
                        reach.head, direction(reach.along + reach.side * reach.head.heading),
                        reach.lake});
      nodes_.back().crowding = reach.age >= 2 ? crowding_of_old_nodes : 0;
    }
    first_site_ = nodes_.size();
  }

  void add_sites(ReachList coarser, const Bedrock& bedrock) {
    base_m_ = bedrock.lowering().base_m;
    const std::vector<std::uint64_t> ids = find_sites();
    if (ids.empty()) return;
    const std::span<const Vec> places = std::span(points_).subspan(first_site_);
    const std::vector<Setting> settings = bedrock.settings(places, cell_m_);
    Scratch scratch;
    const Sheet sheet(scratch, ids.size());
    for (std::size_t k = 0; k < ids.size(); ++k) sheet.set(k, places[k], settings[k].ground, 0);
    sheet.pad();
    paint({landform_, 2 * cell_m_, false, true, false, true}, coarser, {}, sheet,
          Ball::around(sheet));
    for (std::size_t k = 0; k < ids.size(); ++k) {
      const auto here = [&](Sheet::Layer layer) { return sheet[layer][k]; };
      const float sea_level = landform_.sea_level;
      if (here(Sheet::height) <= sea_level && here(Sheet::kind) != float{lake}) {
        nodes_.push_back({Node::Role::sea,
                          ids[k],
                          sea_level,
                          {.level = sea_level,
                           .floor = sea_level,
                           .ground = settings[k].ground,
                           .outfall = sea_level}});
        continue;
      }
      const float drawn = landform_.rock_step(cell_m_) * swing(ids[k], 2);
      const ReachEnd end{
          .floor = here(Sheet::height),
          .flow = Landform::flow_from(double{cell_m_} * cell_m_, settings[k].rain_mm),
          .slope = here(Sheet::slope),
          .ground = settings[k].ground,
          .keep = std::min(here(Sheet::keep) * 1.15F, 1.0F),
          .lift = here(Sheet::lift),
          .rock = here(Sheet::rock) + 0.2F * (settings[k].rock - here(Sheet::rock)) + drawn,
          .plateau = settings[k].plateau,
          .outfall = here(Sheet::outfall)};
      const bool is_drowned =
          here(Sheet::kind) == float{lake} && here(Sheet::height) < here(Sheet::level);
      nodes_.push_back({Node::Role::twig,
                        ids[k],
                        here(Sheet::height),
                        end,
                        {},
                        is_drowned ? here(Sheet::level) : no_lake});
    }
  }

  void grow() {
    const Neighbours neighbours(points_, window_.grown(3 * link_m_), link_m_);
    each_site(Node::Role::twig, 2 * link_m_, [&](std::uint32_t k) {
      nodes_[k].receiver = steepest_way(neighbours, k, [](const Node&) { return true; });
    });
    each_site(Node::Role::twig, 2 * link_m_, [&](std::uint32_t k) { hand_down(k); });
    each_site(Node::Role::stem, link_m_, [&](std::uint32_t k) { sink(k); });
    each_site(Node::Role::stem, 0, [&](std::uint32_t k) { add_reach(k); });
    each_site(Node::Role::twig, 0, [&](std::uint32_t k) {
      const auto can_receive = [](const Node& node) { return node.role != Node::Role::twig; };
      std::uint32_t& receiver = nodes_[k].receiver;
      if (receiver != nobody && !can_receive(nodes_[receiver])) {
        receiver = steepest_way(neighbours, k, can_receive);
      }
      if (receiver == nobody) return add_knoll(k);
      sink(k);
      add_reach(k);
    });
  }

 private:
  template <class Use>
  void each_site(Node::Role role, double margin_m, const Use& use) {
    for (std::uint32_t k = first_site_; k < nodes_.size(); ++k) {
      if (nodes_[k].role == role && window_.holds(points_[k], margin_m)) use(k);
    }
  }

  /// Adds their places to `points_`, in small squares so that painting finds them close together.
  std::vector<std::uint64_t> find_sites() {
    constexpr int band = 5;
    const Window sighted = window_.grown(tributary_sight * cell_m_);
    const double clearance_m = site_clearance * cell_m_;
    std::vector<std::uint64_t> ids;
    const auto offer = [&](const Site& site) {
      if (!sighted.holds(site.at)) return;
      double nearest = clearance_m * clearance_m;
      rivers_.each_near(site.at, clearance_m + link_m_ / 2, [&](std::uint32_t k) {
        nearest = std::min(nearest, reaches_[k].square_distance_to(site.at));
      });
      if (nearest < clearance_m * clearance_m) return;
      points_.push_back(site.at);
      ids.push_back(site.id);
    };
    for (const auto& [first, last] :
         lattice_.cells_under(sighted.grown(Lattice::site_overhang * cell_m_))) {
      bool runs_back = false;
      for (std::int64_t top = first.row; top <= last.row; top += band, runs_back = !runs_back) {
        for (std::int64_t step = 0; step <= last.column - first.column; ++step) {
          const std::int64_t column = runs_back ? last.column - step : first.column + step;
          for (std::int64_t row = top; row < top + band && row <= last.row; ++row) {
            offer(lattice_.site({first.face, row, column}));
          }
        }
      }
    }
    return ids;
  }

  bool crosses_a_river(const Vec& from, const Vec& to) const {
    const Vec across = cross(lattice_.up(from), to - from);
    bool crosses = false;
    rivers_.each_near((from + to) * 0.5, (length(to - from) + link_m_) / 2, [&](std::uint32_t k) {
      const Reach& reach = reaches_[k];
      crosses =
          crosses || (dot(reach.from - from, across) * dot(reach.to - from, across) < 0 &&
                      dot(from - reach.from, reach.side) * dot(to - reach.from, reach.side) < 0 &&
                      reach.from != to && reach.to != to);
    });
    return crosses;
  }

  template <class Accepts>
  std::uint32_t steepest_way(const Neighbours& neighbours, std::uint32_t k,
                             const Accepts& accepts) {
    around_.look(neighbours, k, link_m_);
    Node& node = nodes_[k];
    // A little chance keeps the valleys on an even slope from running exactly side by side.
    const float unsure = 0.1F * (node.end.slope + Landform::least_slope);
    ways_.clear();
    for (const Surroundings::Near& near : around_.all()) {
      const Node& other = nodes_[near.index];
      // A site under a lake joins only what is under it too.
      const bool leaves_lake =
          node.lake != no_lake && (other.lake != node.lake || other.surface >= node.lake);
      const float slope = (node.surface - other.surface) / std::sqrt(near.square_m);
      if (other.role == Node::Role::river) node.backing = std::max(node.backing, -slope);
      if (!accepts(other) || leaves_lake) continue;
      const std::uint64_t hash = (node.id ^ other.id) * 0x9e3779b97f4a7c15;
      const Vec offset = {near.offset[0], near.offset[1], near.offset[2]};
      const float leaning = other.role != Node::Role::river
                                ? 0
                                : leaning_downstream * static_cast<float>(dot(offset, other.way)) /
                                      std::sqrt(near.square_m);
      ways_.push_back(
          {{slope + (leaning - other.crowding) * std::abs(slope) + unsure * swing(hash, 3),
            other.id},
           &near});
    }
    while (!ways_.empty()) {
      const auto best = std::ranges::max_element(ways_, {}, &Way::rank);
      const Surroundings::Near& link = *best->link;
      if (around_.is_clear(link) && !crosses_a_river(points_[k], points_[link.index])) {
        nodes_[k].end.lean = lean_across(k, link);
        return link.index;
      }
      *best = ways_.back();
      ways_.pop_back();
    }
    return nobody;
  }

  /// How steeply the ground around a site rises toward the side of its link, by least squares. The
  /// sums are of whole numbers, so that their order is nothing.
  float lean_across(std::uint32_t k, const Surroundings::Near& link) const {
    const Vec along = direction(points_[link.index] - points_[k]);
    const Vec side = cross(lattice_.up(points_[k]), along);
    const double fall = (nodes_[k].surface - nodes_[link.index].surface) / std::sqrt(link.square_m);
    std::int64_t moment = 0;
    std::int64_t spread = 1 << 22;
    for (const Surroundings::Near& near : around_.all()) {
      const Vec offset = {near.offset[0], near.offset[1], near.offset[2]};
      const double v = dot(offset, side);
      const double rise_m =
          nodes_[near.index].surface - nodes_[k].surface + fall * dot(offset, along);
      const double weight = v * 0x1p24 / near.square_m;
      moment += static_cast<std::int64_t>(std::clamp(weight * rise_m, -1e15, 1e15));
      spread += static_cast<std::int64_t>(weight * v);
    }
    return static_cast<float>(static_cast<double>(moment) / static_cast<double>(spread));
  }

  void hand_down(std::uint32_t k) {
    Node& node = nodes_[k];
    if (node.receiver == nobody) return;
    Node& receiver = nodes_[node.receiver];
    if (receiver.role == Node::Role::river || receiver.role == Node::Role::sea) {
      node.role = Node::Role::stem;
      return;
    }
    receiver.gathered += static_cast<std::int64_t>(node.end.flow / flow_step_);
    if (receiver.main_donor == nobody || nodes_[receiver.main_donor].id < node.id) {
      receiver.main_donor = k;
    }
  }

  /// Settles the heights of a site whose receiver has them already.
  void sink(std::uint32_t k) {
    Node& node = nodes_[k];
    const Node& receiver = nodes_[node.receiver];
    const ReachEnd& below = receiver.end;
    ReachEnd& end = node.end;
    const Vec onward = points_[node.receiver] - points_[k];
    const auto distance_m = static_cast<float>(length(onward));
    const float own_flow = end.flow;
    if (node.role == Node::Role::stem) end.flow += static_cast<float>(node.gathered) * flow_step_;
    const float catchment = std::sqrt(end.flow / own_flow);
    if (receiver.role != Node::Role::sea) end.flow = std::min(end.flow, below.flow);

    const float run_m = std::max(distance_m - below.plain_m, 0.3F * distance_m);
    const float gap_m = std::max(node.surface - below.floor - below.gorge, 0.0F);
    const float before = std::max({end.slope, 0.3F * gap_m / run_m, Landform::least_slope});
    const float after = landform_.steepened(before, end.rock, cell_m_, 1);
    const float depth_m =
        cell_m_ * (sink_for_steepening * (after - before) + sink_for_slope * before);
    const float climb_m = (gap_m + 0.5F * below.gorge) * least_climb / catchment;
    const float least_m = std::max(climb_m, Landform::least_fall * run_m);
    const bool is_under_lake = std::max(node.surface, below.floor) < receiver.lake;
    end.incision = landform_.is_wet(end.flow) ? 1 : landform_.incision(before, end.rock, cell_m_);
    const float sunk = node.surface - end.incision * depth_m * (0.5F * (catchment - 1.2F) + 1);
    const float bank_m = landform_.bank_m(end.flow);
    const float gorge_m =
        landform_.has_gorges(cell_m_)
            ? landform_.gorge_m(sunk - base_m_, after, end.rock, cell_m_ * catchment)
            : 0;
    // What the gorge takes from the mean height, its shoulders give back.
    const float shoulder =
        sunk + gorge_m * std::min(0.8F * landform_.gorge_width_m() / cell_m_, 0.7F);
    end.floor =
        is_under_lake
            ? sunk
            : std::max({shoulder - gorge_m, below.floor + least_m, below.level + bank_m + least_m});
    end.gorge = is_under_lake ? 0 : std::max(shoulder - end.floor, 0.0F);
    end.level = is_under_lake ? end.floor - bank_m : std::max(end.floor - bank_m, below.level);
    const float fall = std::max(end.floor - below.floor, 0.0F) / run_m;
    const float open_fall = std::max(fall + (end.gorge - below.gorge) / run_m, 0.0F);
    end.slope = after * Landform::scaled(0.1F * landform_.variety * swing(node.id, 3));
    end.plain_m = landform_.plain_m(end.flow, end.rock, fall);
    end.lift = landform_.lift_for(end);
    end.slope = std::max(landform_.eased_at_coast(end, cell_m_),
                         std::max(1.1F * std::min(fall, open_fall),
                                  std::min(0.95F * node.backing, landform_.limit(end.rock))));
    node.lake = receiver.lake;
    end.outfall = landform_.is_wet(end.flow) ? std::max(end.level, node.lake) : below.outfall;
    const bool has_donor = node.role == Node::Role::stem && node.main_donor != nobody;
    const Vec inward = has_donor ? direction(points_[k] - points_[node.main_donor]) : Vec{};
    node.way = direction(inward + direction(onward));
  }

  void add_reach(std::uint32_t k) {
    const Node& node = nodes_[k];
    const Node& receiver = nodes_[node.receiver];
    const bool is_last = receiver.role == Node::Role::sea;
    Reach reach{.id = node.id,
                .head = node.end,
                .foot = receiver.end,
                .lake = node.lake,
                .is_last = is_last,
                .is_left_handed = node.id % 2 == 0};
    reach.run(points_[k], points_[node.receiver], lattice_);
    reach.flat_m = std::min(receiver.end.plain_m, 0.7F * reach.length_m);
    const bool goes_on = receiver.role == Node::Role::stem && receiver.main_donor == k;
    reach.head.heading = reach.heading_of(node.way) +
                         (node.main_donor == nobody ? 0.3F * swing(math::mix(node.id, 5), 0) : 0);
    reach.foot.heading =
        reach.heading_of(goes_on ? receiver.way : reach.along + receiver.way * 0.3);
    // A stream starts small, and gathers its own cell's flow along the reach.
    reach.foot.flow = node.end.flow;
    if (node.main_donor == nobody) reach.head.flow /= 2;
    reach.foot.plain_m = node.end.plain_m;
    reach.foot.slope = is_last ? node.end.slope : std::max(receiver.end.slope, node.end.slope / 2);
    reach.foot.incision = node.end.incision;
    reach.foot.lean = node.end.lean / 2;
    if (is_last) reach.foot.rock = node.end.rock;
    reaches_.push_back(reach);
  }

  void add_knoll(std::uint32_t k) {
    const Node& node = nodes_[k];
    Reach reach{
        .id = node.id, .head = node.end, .lake = node.lake, .is_last = true, .is_knoll = true};
    reach.head.flow = reach.head.incision = reach.head.lean = 0;
    reach.head.slope = std::max(reach.head.slope, Landform::least_slope);
    reach.head.level = node.surface;
    reach.foot = reach.head;
    reach.run(points_[k], points_[k] + lattice_.around(points_[k], 0).across * (cell_m_ / 64),
              lattice_);
    reaches_.push_back(reach);
  }

  struct Way {
    std::pair<float, std::uint64_t> rank;
    const Surroundings::Near* link;
  };

  const Window& window_;
  const Lattice& lattice_;
  const Landform& landform_;
  float cell_m_;
  double link_m_;
  float flow_step_;
  float base_m_ = 0;
  std::vector<Reach>& reaches_;
  std::vector<Vec> middles_;  ///< of the reaches that were given
  Neighbours rivers_;
  std::vector<Vec> points_;
  std::vector<Node> nodes_;  ///< those of the rivers, then the sites
  std::uint32_t first_site_ = 0;
  Surroundings around_;
  std::vector<Way> ways_;
};

}  // namespace

void grow_tributaries(ReachList coarser, const Window& window, const Lattice& lattice,
                      const Landform& landform, const Bedrock& bedrock,
                      std::vector<Reach>& reaches) {
  Growth growth(window, lattice, landform, reaches);
  growth.add_rivers();
  growth.add_sites(coarser, bedrock);
  growth.grow();
}

}  // namespace knoll::terrain

#include "terrain/water/network.hpp"

#include <array>
#include <stdexcept>

#include "terrain/climate/climate.hpp"
#include "terrain/water/course.hpp"
#include "terrain/water/first_level.hpp"
#include "terrain/water/lakes.hpp"
#include "terrain/water/root_graph.hpp"

namespace knoll::terrain {
namespace {

constexpr int survey_side = 32;

/// Work for a cell, beside reading the layers below. Land takes several times as long as sea, and
/// which it is cannot be known beforehand, so these lie between the two. Under half of a province's
/// cells are its own.
constexpr double cost_of_a_cell = 220;
constexpr double cost_of_a_sphere_cell = 1150;
constexpr double cost_of_a_province_cell = 320;
constexpr double reads_for_a_cell = 1.7;
constexpr double probes_for_a_province_cell = 0.1;

struct Survey : Region {
  explicit Survey(float low_m) : base_m(low_m) {}
  std::size_t bytes() const { return sizeof(Survey); }
  float base_m;
};

/// A window that extends what was made before is grown by this many cells, since more may follow.
constexpr double slack_cells = 3;
/// A window that is wider than this is made page by page, as a flat view of the sphere is poor.
constexpr double widest_window_m = 4e6;

}  // namespace

Network::Network(Plan plan, const Landform& landform, Conditions conditions)
    : plan_(std::move(plan)),
      landform_(landform),
      conditions_(std::move(conditions)),
      lattices_{Lattice(plan_.dims, plan_.scale_m, plan_.seed)} {
  while (std::ssize(lattices_) <= plan_.last_level) lattices_.push_back(lattices_.back().halved());
  landform_.finest_m = static_cast<float>(lattices_.back().cell_m());
  landform_.widest_half_m =
      std::min(12 * landform_.finest_m, 0.3F * static_cast<float>(lattices_.front().cell_m()));
}

std::string Network::key_of(char kind, int level, const Cell& cell) const {
  const std::array<std::int64_t, 3> numbers = {(kind * 64 + level) * 8 + cell.face, cell.row,
                                               cell.column};
  std::string key;
  key.reserve(plan_.key.size() + sizeof numbers);
  key.append(plan_.key).append(reinterpret_cast<const char*>(&numbers), sizeof numbers);
  return key;
}

/// The base is the sea, or in a world with hardly any, the ground that a twentieth lies below.
Lowering Network::survey(const Below& below) const {
  const auto measure = [&] {
    const Lattice lattice(plan_.dims, plan_.dims == 3 ? 700e3 : plan_.survey_m / survey_side, 0);
    const std::int64_t side = plan_.dims == 3 ? lattice.cells_a_side() : survey_side;
    const std::int64_t first = plan_.dims == 3 ? 0 : -side / 2;
    std::vector<Vec> points((plan_.dims == 3 ? 6 : 1) * side * side);
    for (std::int64_t k = 0; k < std::ssize(points); ++k) {
      points[k] =
          lattice
              .site({static_cast<int>(k / side / side), first + k / side % side, first + k % side})
              .at;
    }
    std::vector<float> heights =
        Bedrock(below, plan_.dims, conditions_, {0, 0}).heights(points, lattices_.front().cell_m());
    const auto low = heights.begin() + std::ssize(heights) / 20;
    std::ranges::nth_element(heights, low);
    return Survey(std::max(*low, landform_.sea_level));
  };
  return {below.visit.region<Survey>(key_of('s', 0, {}), measure)->base_m, plan_.cut};
}

Bedrock Network::bedrock(const Below& below) const {
  return {below, plan_.dims, conditions_, survey(below)};
}

std::map<Cell, Page> Network::refine(const Bedrock& bedrock, int level, const Window& window,
                                     const Gaps& gaps, const Batches& batches) const {
  const Lattice& lattice = lattices_[level];
  const double cell_m = lattice.cell_m();
  const Selection coarser = select(bedrock, level - 1, window.grown(plan_.halo * cell_m), batches);
  bedrock.visit().call().check();
  const Window in_sight = window.grown((tributary_sight + site_clearance) * cell_m);
  std::vector<Reach> reaches = bend_reaches(coarser.valleys, in_sight, lattice, landform_, bedrock);
  std::vector<Delta> deltas = coarser.deltas;
  static_assert(1.3 * widest_delta < tributary_sight + site_clearance);
  find_deltas(reaches, window, static_cast<float>(cell_m), landform_, deltas);
  if (level == plan_.last_level) fit_channels(reaches, window, cell_m, landform_);
  grow_tributaries(coarser.valleys, window, lattice, landform_, bedrock, reaches);

  std::vector<const Reach*> wide = coarser.wide;
  for (const Reach* reach : coarser.valleys) {
    if (reach->has_wide_channel || !landform_.is_wet(reach->foot.flow)) continue;
    if (is_wide(*reach, landform_, cell_m)) wide.push_back(reach);
  }
  std::map<Cell, Page> pages = Page::cut(reaches, lattice, gaps.sets);
  for (auto& [corner, page] : pages) {
    const Window whole = lattice.covering(lattice.square_from(corner, page_cells));
    const auto touches = [&](const Vec& point, double reach_m) {
      return whole.holds(point, reach_m) && window.holds(point, reach_m);
    };
    for (const Reach* reach : wide) {
      const double reach_m = channel_reach_m(*reach, landform_, static_cast<float>(cell_m) / 2);
      if (touches(reach->middle(), reach->length_m / 2 + reach_m)) page.wide.push_back(*reach);
    }
    for (const Delta& delta : deltas) {
      if (touches(delta.apex, delta.reach_m())) page.deltas.push_back(delta);
    }
  }
  return pages;
}

void Network::fill(const Bedrock& bedrock, int level, const Window& starts, const Cell& corner,
                   const Batches& batches, Shelf& shelf) const {
  using Kind = Batches::Kind;
  const Lattice& lattice = lattices_[level];
  const Kind kind = batches.kind(level);
  std::optional<Window> wanted;
  if (kind == Kind::outline) {
    wanted = batches.outline();
  } else if (kind != Kind::pages && starts.area_m2() < widest_window_m * widest_window_m) {
    const bool extends = kind == Kind::window && shelf.has_any(lattice.cells_under(starts));
    wanted = starts.grown(extends ? slack_cells * lattice.cell_m() : 0);
  }
  Gaps gaps = wanted ? shelf.gaps_in(*wanted) : Gaps{};
  // A distortion may have moved the samples off their outline, and then pages suit them best.
  if (!gaps.sets.contains(corner)) {
    wanted.reset();
    gaps = shelf.gaps_of(corner);
  }
  if (gaps.sets.empty()) return;
  const Vec across = wanted ? wanted->across : lattice.around(gaps.middles[0], 0).across;
  Window window = lattice.holding(gaps.middles, across).grown(lattice.cell_radius_m());
  if (wanted) {
    const Window rounded = wanted->grown(2 * lattice.cell_radius_m());
    if (rounded.area_m2() < window.area_m2()) window = rounded;
  }
  for (auto& [first, page] : refine(bedrock, level, window, gaps, batches)) {
    shelf.add(first, std::move(page), kind != Kind::lone);
  }
}

template <class Use>
void Network::each_page(const Bedrock& bedrock, int level, const Window& window,
                        const Batches& batches, const Use& use) const {
  const Lattice& lattice = lattices_[level];
  const Visit& visit = bedrock.visit();
  const Window starts = window.grown(longest_reach * lattice.cell_m());
  const std::vector<CellSpan> spans = lattice.cells_under(starts);
  Shelf shelf(visit, lattice, [this, level](const Cell& at) { return key_of('p', level, at); });
  while (const auto corner = level > 0 ? shelf.first_lacking(starts, spans) : std::nullopt) {
    // Another thread may have made the cells while this one waited.
    visit.call().regions->take_turn(key_of('p', level, *corner), visit.call().stop, [&] {
      if (shelf.first_lacking(starts, spans) != corner) return;
      fill(bedrock, level, starts, *corner, batches, shelf);
    });
  }
  const FirstLevel first_level{lattice, landform_, bedrock,
                               [this](const Cell& province) { return key_of('r', 0, province); }};
  for (const CellSpan& span : spans) {
    each_part(span, [&](const CellSpan& part) {
      const Cell corner = page_of(part.first);
      auto page = level > 0 ? shelf.page(corner) : first_level.page(corner, key_of('p', 0, corner));
      if (page) use(std::move(page), part);
    });
  }
}

Selection Network::select(const Bedrock& bedrock, int level, const Window& window,
                          const Batches& batches) const {
  Selection selection;
  each_page(bedrock, level, window, batches,
            [&](std::shared_ptr<const Page> page, const CellSpan& part) {
              selection.take(std::move(page), part, window);
            });
  keep_each_once(selection.wide, &Reach::id);
  keep_each_once(selection.deltas, &Delta::id);
  return selection;
}

void Network::paint(const Bedrock& bedrock, int level, const Canvas& canvas,
                    const Cluster& cluster) const {
  const Visit& visit = bedrock.visit();
  const Batches batched = batches(visit.extent(), level);
  const Window window = lattices_[level].around(
      cluster.ball.centre, cluster.ball.radius_m + 1.01 * hillside_reach * canvas.cell_m);
  const bool shares = batched.kind(level) != Batches::Kind::lone;
  std::vector<Swatch> swatches;
  swatches.reserve(4);
  const auto add = [&](const std::shared_ptr<const Page>& page, const CellSpan& part) {
    const Cell corner = page_of(part.first);
    swatches.push_back(
        {Palette::of(canvas, *page, corner, visit, key_of('f', level, corner), shares),
         CellSet::within(part.first.row), CellSet::within(part.last.row)});
  };
  each_page(bedrock, level, window, batched, add);
  terrain::paint(canvas, swatches, cluster);
}

Reach Network::reach_from(const Bedrock& bedrock, int level, const Vec& node) const {
  const Selection near = select(bedrock, level, lattices_[level].around(node, 1e-3));
  for (const Reach* reach : near.valleys) {
    if (reach->from == node && !reach->is_knoll) return *reach;
  }
  throw std::logic_error("a river ends on dry land");
}

double Network::cost(const Extent& extent, int level, const CostBelow& below) const {
  const double root_m = lattices_.front().cell_m();
  double root_cells = 0;
  if (level >= 0) {
    const auto side = static_cast<double>(lattices_.front().cells_a_side());
    const double province_side = province_cells + 2 * province_fringe;
    const double margin_m =
        (batches(extent, level).margin(0) + page_cells / 2.0 + province_fringe) * root_m;
    root_cells = plan_.dims == 3 ? 6 * side * side
                                 : extent.squares(province_cells * root_m, margin_m) *
                                       province_side * province_side;
  }
  double work = root_cells * (plan_.dims == 3 ? cost_of_a_sphere_cell : cost_of_a_province_cell);
  double cells = 0;
  for (int finer = 1; finer <= level; ++finer) cells += batches(extent, level).cells(finer);
  work += cells * cost_of_a_cell;
  // Most of the reading is done for the last two levels, near the samples.
  Extent nodes = extent;
  nodes.count = survey_side * survey_side + root_cells + cells * reads_for_a_cell;
  nodes.footprint_m = lattices_[std::max(level, 0)].cell_m();
  nodes.reach_m += 2 * halo_cells * nodes.footprint_m;
  nodes.is_grid = false;
  // Masks are weighed only for the cells that offer a site.
  Traits masks;
  for (const MaskList* list : conditions_.masks()) masks.include(list->traits());
  const auto coarser_reads = std::ranges::count_if(masks.reads, &Read::scale_m);
  nodes.count += (root_cells + cells) / 2 * static_cast<double>(coarser_reads + masks.resamples);
  work += (root_cells + cells) / 2 * masks.cost;
  if (conditions_.climate != nullptr && plan_.dims == 2 && level >= 0) {
    Extent provinces = extent;
    provinces.footprint_m = root_m / 2;
    provinces.reach_m += province_cells * root_m;
    work += conditions_.climate->cost(provinces);
  }
  if (plan_.dims == 2 && level >= 0) {
    // The lakes' probes are few, but any rivers below must be made in detail wherever they fall. A
    // sphere does that only once.
    const double side_m = std::sqrt(root_cells) * root_m;
    work += below({.count = root_cells * probes_for_a_province_cell,
                   .footprint_m = root_m * probe_detail / 2,
                   .width_m = side_m,
                   .height_m = side_m});
  }
  return work + below(nodes);
}

}  // namespace knoll::terrain

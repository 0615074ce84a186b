#include "terrain/water/first_level.hpp"

#include "terrain/water/drawn_nodes.hpp"
#include "terrain/water/root.hpp"

namespace knoll::terrain {
namespace {

/// A sphere is a single province.
struct Province : Region {
  std::size_t bytes() const {
    std::size_t sum = sizeof(Province);
    for (const auto& [corner, page] : pages) sum += page.bytes();
    return sum;
  }

  std::map<Cell, Page> pages;
};

std::int64_t province_of(std::int64_t index) {
  const std::int64_t shifted = index + province_cells / 2;
  return (shifted - (shifted % province_cells + province_cells) % province_cells) / province_cells;
}

Province solve(const FirstLevel& level, const Cell& place) {
  const auto& [lattice, landform, bedrock, key_of] = level;
  RootGraph graph = lattice.is_sphere() ? RootGraph::of_sphere(lattice, bedrock, landform.sea_level)
                                        : RootGraph::of_province(place.row, place.column, lattice,
                                                                 bedrock, landform.sea_level);
  add_drawn_nodes(graph, place, lattice, landform, bedrock);
  const std::vector<Reach> reaches = solve_root(graph, lattice, landform, bedrock);
  std::map<Cell, CellSet> sets;
  for (const Reach& reach : reaches) {
    const Cell corner = page_of(lattice.cell_of(reach.from));
    if (!sets.contains(corner)) sets.emplace(corner, CellSet::all());
  }
  Province province;
  province.pages = Page::cut(reaches, lattice, sets);
  return province;
}

std::shared_ptr<const Province> province_at(const FirstLevel& level, const Cell& place) {
  return level.bedrock.visit().region<Province>(level.key_of_province(place),
                                                [&] { return solve(level, place); });
}

/// Provinces have ragged borders, so a page of the plane may take reaches from four of them.
Page gathered(const FirstLevel& level, const Cell& corner) {
  const auto first = [](std::int64_t index) { return province_of(index - province_fringe); };
  const auto last = [](std::int64_t index) {
    return province_of(index + page_cells - 1 + province_fringe);
  };
  std::vector<Reach> reaches;
  for (std::int64_t row = first(corner.row); row <= last(corner.row); ++row) {
    for (std::int64_t column = first(corner.column); column <= last(corner.column); ++column) {
      const auto province = province_at(level, {0, row, column});
      const auto page = province->pages.find(corner);
      if (page == province->pages.end()) continue;
      reaches.insert(reaches.end(), page->second.reaches().begin(), page->second.reaches().end());
    }
  }
  return std::move(Page::cut(reaches, level.lattice, {{corner, CellSet::all()}}).at(corner));
}

}  // namespace

std::shared_ptr<const Page> FirstLevel::page(const Cell& corner, const std::string& key) const {
  if (!lattice.is_sphere()) {
    return bedrock.visit().region<Page>(key, [&] { return gathered(*this, corner); });
  }
  const auto globe = province_at(*this, {});
  const auto page = globe->pages.find(corner);
  return {globe, page == globe->pages.end() ? nullptr : &page->second};
}

}  // namespace knoll::terrain

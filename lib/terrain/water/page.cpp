#include "terrain/water/page.hpp"

#include <tuple>

namespace knoll::terrain {
namespace {

auto rank_of(const Cell& cell) { return std::tuple(page_of(cell), cell.row, cell.column); }

}  // namespace

Page::Page(const std::vector<Reach>& unsorted, const Lattice& lattice,
           const std::function<bool(const Cell&, const Reach&)>& is_wanted) {
  std::vector<std::pair<Cell, const Reach*>> kept;
  for (const Reach& reach : unsorted) {
    const Cell cell = lattice.cell_of(reach.from);
    if (is_wanted(cell, reach)) kept.emplace_back(cell, &reach);
  }
  std::ranges::sort(kept, [](const auto& a, const auto& b) {
    if (a.first == b.first) return a.second->id < b.second->id;
    return rank_of(a.first) < rank_of(b.first);
  });
  reaches.reserve(kept.size());
  cells.reserve(kept.size());
  for (const auto& [cell, reach] : kept) {
    cells.push_back(cell);
    reaches.push_back(*reach);
  }
}

std::size_t Page::bytes() const {
  return sizeof(Page) + (reaches.capacity() + wide.capacity()) * sizeof(Reach) +
         cells.capacity() * sizeof(Cell);
}

std::span<const Reach> Page::row(const Cell& first, std::int64_t last_column) const {
  const auto begin = std::ranges::lower_bound(cells, rank_of(first), {}, rank_of);
  const auto end = std::find_if(begin, cells.end(), [&](const Cell& cell) {
    return cell.face != first.face || cell.row != first.row || cell.column > last_column;
  });
  return std::span(reaches).subspan(begin - cells.begin(), end - begin);
}

}  // namespace knoll::terrain

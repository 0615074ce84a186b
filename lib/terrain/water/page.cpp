#include "terrain/water/page.hpp"

#include <numeric>

namespace knoll::terrain {
namespace {

std::uint32_t columns_of(const CellSpan& span) {
  return 2 * CellSet::bit_of(span.last.column) - CellSet::bit_of(span.first.column);
}

}  // namespace

CellSet CellSet::all() {
  CellSet set;
  set.rows.fill(~std::uint32_t{0});
  return set;
}

bool CellSet::has_all(const CellSpan& span) const {
  const std::uint32_t columns = columns_of(span);
  std::uint32_t found = columns;
  for (std::size_t row = within(span.first.row); row <= within(span.last.row); ++row) {
    found &= rows[row];
  }
  return found == columns;
}

bool CellSet::has_any(const CellSpan& span) const {
  std::uint32_t found = 0;
  for (std::size_t row = within(span.first.row); row <= within(span.last.row); ++row) {
    found |= rows[row];
  }
  return (found & columns_of(span)) != 0;
}

bool CellSet::has_all(const CellSet& other) const {
  std::uint32_t lacking = 0;
  for (std::size_t row = 0; row < rows.size(); ++row) lacking |= other.rows[row] & ~rows[row];
  return lacking == 0;
}

std::map<Cell, Page> Page::cut(std::span<const Reach> reaches, const Lattice& lattice,
                               const std::map<Cell, CellSet>& sets) {
  struct Filed {
    std::size_t cell;
    const Reach* reach;
  };
  std::map<Cell, std::vector<Filed>> files;
  for (const Reach& reach : reaches) {
    const Cell cell = lattice.cell_of(reach.from);
    const auto set = sets.find(page_of(cell));
    if (set == sets.end() || !set->second.has(cell)) continue;
    files[set->first].push_back(
        {CellSet::within(cell.row) * page_cells + CellSet::within(cell.column), &reach});
  }
  std::map<Cell, Page> pages;
  for (const auto& [corner, set] : sets) {
    Page& page = pages[corner];
    page.made = set;
    const std::vector<Filed>& file = files[corner];
    for (const Filed& filed : file) ++page.starts_[filed.cell];
    std::partial_sum(page.starts_.begin(), page.starts_.end(), page.starts_.begin());
    std::vector<const Reach*> sorted(file.size());
    for (const Filed& filed : file) sorted[--page.starts_[filed.cell]] = filed.reach;
    for (std::size_t cell = 0; cell < cells; ++cell) {
      const std::span own(sorted.data() + page.starts_[cell],
                          sorted.data() + page.starts_[cell + 1]);
      if (own.size() > 1) std::ranges::sort(own, {}, &Reach::id);
    }
    page.reaches_.reserve(sorted.size());
    for (const Reach* reach : sorted) page.reaches_.push_back(*reach);
  }
  return pages;
}

Page Page::joined(const Page& a, const Page& b) {
  Page page;
  const auto source_of = [&](std::size_t cell) -> const Page& {
    return (a.made.rows[cell / page_cells] >> cell % page_cells & 1) != 0 ? a : b;
  };
  for (std::size_t cell = 0; cell < cells; ++cell) {
    const Page& from = source_of(cell);
    page.starts_[cell + 1] = page.starts_[cell] + from.starts_[cell + 1] - from.starts_[cell];
  }
  page.reaches_.reserve(page.starts_.back());
  for (std::size_t cell = 0; cell < cells; ++cell) {
    const Page& from = source_of(cell);
    page.reaches_.insert(page.reaches_.end(), from.reaches_.begin() + from.starts_[cell],
                         from.reaches_.begin() + from.starts_[cell + 1]);
  }
  for (const Page* part : {&a, &b}) {
    std::ranges::transform(page.made.rows, part->made.rows, page.made.rows.begin(), std::bit_or());
    page.wide.insert(page.wide.end(), part->wide.begin(), part->wide.end());
    page.deltas.insert(page.deltas.end(), part->deltas.begin(), part->deltas.end());
  }
  keep_each_once(page.wide, &Reach::id);
  keep_each_once(page.deltas, &Delta::id);
  return page;
}

std::size_t Page::bytes() const {
  return sizeof(Page) + (reaches_.capacity() + wide.capacity()) * sizeof(Reach) +
         deltas.capacity() * sizeof(Delta);
}

void Selection::take(std::shared_ptr<const Page> page, const CellSpan& part, const Window& window) {
  std::size_t count = valleys.size();
  std::size_t most = count + 1;
  for (Cell start = part.first; start.row <= part.last.row; ++start.row) {
    most += page->row(start, part.last.column).size();
  }
  valleys.resize(most);
  for (Cell start = part.first; start.row <= part.last.row; ++start.row) {
    for (const Reach& reach : page->row(start, part.last.column)) {
      valleys[count] = &reach;
      count += window.holds(reach.middle(), reach.length_m / 2) ? 1 : 0;
    }
  }
  valleys.resize(count);
  for (const Reach& reach : page->wide) wide.push_back(&reach);
  deltas.insert(deltas.end(), page->deltas.begin(), page->deltas.end());
  pages.push_back(std::move(page));
}

}  // namespace knoll::terrain

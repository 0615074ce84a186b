// The reaches of one level that start in a square of cells, and selections from several such pages.
#pragma once

#include <array>
#include <functional>
#include <map>
#include <memory>
#include <vector>

#include "terrain/eval/call.hpp"
#include "terrain/water/deltas.hpp"

namespace knoll::terrain {

/// Cells along a page's side.
inline constexpr int page_cells = 32;

/// The first cell of the page that holds `cell`.
inline Cell page_of(const Cell& cell) {
  return {cell.face, cell.row & -page_cells, cell.column & -page_cells};
}

/// Some of a page's cells: a word for each row, and a bit for each column.
struct CellSet {
  std::array<std::uint32_t, page_cells> rows = {};

  static CellSet all();

  bool has(const Cell& cell) const { return (rows[within(cell.row)] & bit_of(cell.column)) != 0; }
  void add(const Cell& cell) { rows[within(cell.row)] |= bit_of(cell.column); }
  /// Both corners of a span lie in one page.
  bool has_all(const CellSpan& span) const;
  bool has_any(const CellSpan& span) const;
  bool has_all(const CellSet& other) const;

  static std::size_t within(std::int64_t index) { return index & (page_cells - 1); }
  static std::uint32_t bit_of(std::int64_t column) { return std::uint32_t{1} << within(column); }
};

/// A page may be made a few cells at a time, and a cell's reaches are the same whenever it is made.
class Page : public Region {
 public:
  /// A page of each of these sets, by its first cell, with the reaches that start in the set.
  static std::map<Cell, Page> cut(std::span<const Reach> reaches, const Lattice& lattice,
                                  const std::map<Cell, CellSet>& sets);

  /// With the cells of both.
  static Page joined(const Page& a, const Page& b);

  std::size_t bytes() const;

  /// Those that start in a run of cells in one row, by cell and then by id.
  std::span<const Reach> row(const Cell& first, std::int64_t last_column) const {
    const std::size_t row = CellSet::within(first.row) * page_cells;
    return {reaches_.data() + starts_[row + CellSet::within(first.column)],
            reaches_.data() + starts_[row + CellSet::within(last_column) + 1]};
  }
  std::span<const Reach> reaches() const { return reaches_; }

  CellSet made;
  std::vector<Reach> wide;    ///< the wide channels that touch those cells, wherever they start
  std::vector<Delta> deltas;  ///< likewise

 private:
  static constexpr std::size_t cells = std::size_t{page_cells} * page_cells;

  std::vector<Reach> reaches_;
  std::array<std::uint32_t, cells + 1> starts_ = {};  ///< of each cell's reaches
};

struct Selection {
  /// Adds the reaches that start in a part of a page and may come within `window`.
  void take(std::shared_ptr<const Page> page, const CellSpan& part, const Window& window);

  std::vector<std::shared_ptr<const Page>> pages;  ///< keep the rest alive
  std::vector<const Reach*> valleys;
  std::vector<const Reach*> wide;  ///< each once
  std::vector<Delta> deltas;       ///< each once, in order of id
};

/// Leaves them in order of id.
template <class Item, class Id>
void keep_each_once(std::vector<Item>& items, Id id) {
  std::ranges::sort(items, {}, id);
  const auto is_same = [id](const Item& a, const Item& b) {
    return std::invoke(id, a) == std::invoke(id, b);
  };
  items.erase(std::unique(items.begin(), items.end(), is_same), items.end());
}

}  // namespace knoll::terrain

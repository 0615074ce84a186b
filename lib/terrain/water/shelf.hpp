// The pages of one level that a selection reads, and the cells that they still lack.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "terrain/eval/visit.hpp"
#include "terrain/water/page.hpp"

namespace knoll::terrain {

/// Calls use(part) for the part of `span` in each page, row by row.
template <class Use>
void each_part(const CellSpan& span, const Use& use) {
  constexpr int rest = page_cells - 1;
  const auto& [first, last] = span;
  for (std::int64_t row = first.row; row <= last.row; row = (row | rest) + 1) {
    for (std::int64_t column = first.column; column <= last.column; column = (column | rest) + 1) {
      use(CellSpan{
          {first.face, row, column},
          {first.face, std::min(row | rest, last.row), std::min(column | rest, last.column)}});
    }
  }
}

/// Cells that have yet to be made.
struct Gaps {
  std::map<Cell, CellSet> sets;  ///< by the first cell of their page
  std::vector<Vec> middles;      ///< of every cell
};

class Shelf {
 public:
  using KeyOf = std::function<std::string(const Cell& corner)>;

  Shelf(const Visit& visit, const Lattice& lattice, KeyOf key_of)
      : visit_(visit), lattice_(lattice), key_of_(std::move(key_of)) {}

  /// Null if none of it has been made.
  std::shared_ptr<const Page> page(const Cell& corner) { return slot(corner); }

  /// The first page that lacks a cell that touches `window`. `spans` are the cells under it.
  std::optional<Cell> first_lacking(const Window& window, std::span<const CellSpan> spans);

  /// Whether any of these cells has been made.
  bool has_any(std::span<const CellSpan> spans);

  /// All the cells that touch `window` and have not been made.
  Gaps gaps_in(const Window& window);
  /// The same for one whole page.
  Gaps gaps_of(const Cell& corner);

  /// Adds new cells to a page, for this visit and, if `shares`, in the region cache.
  void add(const Cell& corner, Page more, bool shares);

 private:
  using Slot = std::shared_ptr<const Page>;

  Slot& slot(const Cell& corner);
  /// Takes in the cells that other visits have made since. Returns whether there were any.
  bool refresh(const Cell& corner);
  /// Calls use(cell, middle) for each cell of a part of a page that has not been made, until
  /// it returns false.
  template <class Use>
  void each_unmade(const CellSpan& part, const Use& use);

  const Visit& visit_;
  const Lattice& lattice_;
  KeyOf key_of_;
  std::vector<std::pair<Cell, Slot>> slots_;
};

}  // namespace knoll::terrain

#include "terrain/water/shelf.hpp"

namespace knoll::terrain {

Shelf::Slot& Shelf::slot(const Cell& corner) {
  const auto known = std::ranges::find(slots_, corner, &std::pair<Cell, Slot>::first);
  if (known != slots_.end()) return known->second;
  return slots_
      .emplace_back(corner, std::static_pointer_cast<const Page>(visit_.at_hand(key_of_(corner))))
      .second;
}

bool Shelf::refresh(const Cell& corner) {
  const std::string key = key_of_(corner);
  Slot& own = slot(corner);
  const Slot shared = std::static_pointer_cast<const Page>(visit_.call().regions->find(key));
  if (!shared || (own && own->made.has_all(shared->made))) return false;
  const bool covers = !own || shared->made.has_all(own->made);
  own = covers ? shared : std::make_shared<const Page>(Page::joined(*own, *shared));
  visit_.hold(key, {own, own->bytes()});
  return true;
}

template <class Use>
void Shelf::each_unmade(const CellSpan& part, const Use& use) {
  const Page* known = slot(page_of(part.first)).get();
  if (known != nullptr && known->made.has_all(part)) return;
  for (Cell cell = part.first; cell.row <= part.last.row; ++cell.row) {
    for (cell.column = part.first.column; cell.column <= part.last.column; ++cell.column) {
      if (known != nullptr && known->made.has(cell)) continue;
      if (!use(cell, lattice_.middle(cell))) return;
    }
  }
}

std::optional<Cell> Shelf::first_lacking(const Window& window, std::span<const CellSpan> spans) {
  const auto lacks = [&](const CellSpan& part) {
    bool found = false;
    each_unmade(part, [&](const Cell&, const Vec& middle) {
      found = window.holds(middle, lattice_.cell_radius_m());
      return !found;
    });
    return found;
  };
  std::optional<Cell> lacking;
  for (const CellSpan& span : spans) {
    each_part(span, [&](const CellSpan& part) {
      const Cell corner = page_of(part.first);
      if (!lacking && lacks(part) && (!refresh(corner) || lacks(part))) lacking = corner;
    });
  }
  return lacking;
}

Gaps Shelf::gaps_in(const Window& window) {
  Gaps gaps;
  for (const CellSpan& span : lattice_.cells_under(window)) {
    each_part(span, [&](const CellSpan& part) {
      const Cell corner = page_of(part.first);
      refresh(corner);
      const std::size_t before = gaps.middles.size();
      CellSet set;
      each_unmade(part, [&](const Cell& cell, const Vec& middle) {
        if (!window.holds(middle, lattice_.cell_radius_m())) return true;
        set.add(cell);
        gaps.middles.push_back(middle);
        return true;
      });
      if (gaps.middles.size() > before) gaps.sets.emplace(corner, set);
    });
  }
  return gaps;
}

bool Shelf::has_any(std::span<const CellSpan> spans) {
  bool found = false;
  for (const CellSpan& span : spans) {
    each_part(span, [&](const CellSpan& part) {
      const Page* known = slot(page_of(part.first)).get();
      found = found || (known != nullptr && known->made.has_any(part));
    });
  }
  return found;
}

Gaps Shelf::gaps_of(const Cell& corner) {
  Gaps gaps;
  each_unmade(lattice_.square_from(corner, page_cells), [&](const Cell& cell, const Vec& middle) {
    gaps.sets[corner].add(cell);
    gaps.middles.push_back(middle);
    return true;
  });
  return gaps;
}

void Shelf::add(const Cell& corner, Page more, bool shares) {
  if (shares) refresh(corner);
  const std::string key = key_of_(corner);
  Slot& own = slot(corner);
  own = std::make_shared<const Page>(own ? Page::joined(*own, more) : std::move(more));
  visit_.hold(key, {own, own->bytes()});
  if (shares) visit_.call().regions->replace(key, own, own->bytes());
}

}  // namespace knoll::terrain

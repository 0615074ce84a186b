// How much of each level is made at once for a request, and how many cells that comes to. It never
// changes what a cell holds.
#pragma once

#include <optional>
#include <span>

#include "terrain/eval/extent.hpp"
#include "terrain/water/lattice.hpp"

namespace knoll::terrain {

class Batches {
 public:
  enum class Kind : std::uint8_t {
    outline,  ///< all that a small grid needs, at once
    pages,    ///< whole pages, for large or dense requests
    window,   ///< only what is asked for
    lone,  ///< the same for one of many scattered points, which is not worth a place in the cache
  };

  /// For painting `extent` at level `last`. With an empty extent, that level comes in pages.
  Batches(std::span<const Lattice> lattices, const Extent& extent, int last)
      : lattices_(lattices), extent_(extent), last_(last) {}

  Kind kind(int level) const;

  /// The cells that a level works through, with nothing at hand.
  double cells(int level) const;

  /// For Kind::outline, a window that holds the starts of all the reaches that the grid needs.
  /// There is none if the grid's place is not known.
  std::optional<Window> outline() const;

  /// How far beyond the samples a level is needed, in its own cells.
  double margin(int level) const;

 private:
  double cells_across(int level) const;
  double window_cells(int level) const;
  double paged_cells(int level) const;
  double lone_cells(int level) const;
  bool is_small_grid() const;

  std::span<const Lattice> lattices_;
  const Extent& extent_;
  int last_;
};

}  // namespace knoll::terrain

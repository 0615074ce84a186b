// Reaches that are ready to be painted. A page's are kept in the region cache, beside the page.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "terrain/eval/visit.hpp"
#include "terrain/water/channel.hpp"
#include "terrain/water/flank.hpp"
#include "terrain/water/page.hpp"

namespace knoll::terrain {

/// The hillside and the channel of each of some reaches, in rows, so that painting can pass over
/// the rows that are far off. It stays valid when the reaches are gone.
struct Palette : Region {
  /// How many of the flanks and of the channels come before some place in it.
  struct Mark {
    std::size_t flanks = 0;
    std::size_t channels = 0;
  };

  /// Puts them all in one row.
  Palette(const Canvas& canvas, ReachList valleys);
  /// Has a row for each row of cells in the page whose first cell is `corner`.
  Palette(const Canvas& canvas, const Page& page, const Cell& corner);

  /// The one under `key`, unless the page has grown since that was made. A new one is kept for this
  /// visit and, if `shares`, in the region cache.
  static std::shared_ptr<const Palette> of(const Canvas& canvas, const Page& page,
                                           const Cell& corner, const Visit& visit,
                                           const std::string& key, bool shares);

  std::size_t bytes() const;

  std::vector<Flank> flanks;
  std::vector<Channel> channels;  ///< the wide ones follow those of the last row
  LineBounds flank_bounds;
  LineBounds channel_bounds;
  std::vector<Mark> rows = {{}};  ///< the start of each, and the end of the last
  std::vector<Delta> deltas;
  CellSet made;  ///< the cells that its page had
};

}  // namespace knoll::terrain

// The points of a block that one level of a network is painted at.
#pragma once

#include <span>

#include "terrain/eval/waters.hpp"
#include "terrain/water/brush.hpp"

namespace knoll::terrain {

/// One level's part in the points of a block.
struct Showing {
  const float* weight;
  const float* holds_water;  ///< 1 or 0. Of two levels, the one that shows more holds it.
};

/// The rivers' beds at the points of a block, as the level that holds the water has them.
struct Beds {
  float* height;  ///< far above the ground where there is no river
  float* looseness;
};

/// Those with any weight, in an order that keeps neighbours together. On a grid they are taken in
/// runs of four, so a few may have no weight.
class ChosenPoints {
 public:
  ChosenPoints(Scratch& scratch, std::size_t count, bool is_grid, const Showing& showing);

  bool empty() const { return starts_.empty(); }

  /// The points, settled on a lattice.
  Sheet sheet(Scratch& scratch, const Points& points, const Lattice& lattice, const float* ground,
              const float* sharpness) const;

  /// Adds the painted sheet to the block's heights, beds and waters.
  void add(const Sheet& sheet, float* heights, const Beds& beds, const Waters& waters) const;

 private:
  /// Calls use(index in the sheet, index in the block, length) for each run.
  template <class Use>
  void each_run(const Use& use) const;

  Showing showing_;
  std::size_t run_;
  std::span<const std::uint16_t> starts_;
};

}  // namespace knoll::terrain

// A drainage layer's rivers at every level, made on demand for any window.
#pragma once

#include <string>
#include <vector>

#include "terrain/water/batches.hpp"
#include "terrain/water/bedrock.hpp"
#include "terrain/water/bends.hpp"
#include "terrain/water/painting.hpp"
#include "terrain/water/shelf.hpp"
#include "terrain/water/tributaries.hpp"

namespace knoll::terrain {

/// The reaches that start in a window depend only on the coarser reaches within this many of their
/// own cells. From the window outward: the sites in sight, the rivers that crowd those out, how far
/// such a river was bent, the length of the reach that it was part of, and that reach's neighbours.
inline constexpr double halo_cells =
    tributary_sight + site_clearance + greatest_bend + 2 * longest_reach + bend_sight;
static_assert(halo_cells >= tributary_sight + 2 * hillside_reach, "sites are painted from those");

class Network {
 public:
  struct Plan {
    int dims;
    double scale_m;
    int last_level;
    float cut;
    double survey_m;  ///< on a plane, the width of the square in which the lowest ground is sought
    std::uint64_t seed;
    std::string key;  ///< starts the keys of its regions
    double halo = halo_cells;
  };

  Network(Plan plan, const Landform& landform, Conditions conditions);

  int last_level() const { return plan_.last_level; }
  const Lattice& lattice(int level) const { return lattices_[level]; }
  const Landform& landform() const { return landform_; }

  Bedrock bedrock(const Below& below) const;

  /// For painting an extent at `level`.
  Batches batches(const Extent& extent, int level) const { return {lattices_, extent, level}; }

  /// Every reach of a level that comes within `window`, and a few more.
  Selection select(const Bedrock& bedrock, int level, const Window& window,
                   const Batches& batches) const;
  /// The same, for a caller that cannot say where it will look next.
  Selection select(const Bedrock& bedrock, int level, const Window& window) const {
    return select(bedrock, level, window, batches({}, level));
  }

  /// Paints one level, which `canvas` describes.
  void paint(const Bedrock& bedrock, int level, const Canvas& canvas, const Cluster& cluster) const;

  /// The reach of a level that starts at a node.
  Reach reach_from(const Bedrock& bedrock, int level, const Vec& node) const;

  /// Of making what an extent needs to be painted at `level`, which is -1 for no level at all.
  double cost(const Extent& extent, int level, const CostBelow& below) const;

 private:
  std::string key_of(char kind, int level, const Cell& cell) const;
  Lowering survey(const Below& below) const;
  /// Calls use(page, part) for the cells that hold the reaches near a window, once they are made.
  template <class Use>
  void each_page(const Bedrock& bedrock, int level, const Window& window, const Batches& batches,
                 const Use& use) const;
  /// Makes the cells of `starts` that the page at `corner` lacks, and as many more as suit.
  void fill(const Bedrock& bedrock, int level, const Window& starts, const Cell& corner,
            const Batches& batches, Shelf& shelf) const;
  std::map<Cell, Page> refine(const Bedrock& bedrock, int level, const Window& window,
                              const Gaps& gaps, const Batches& batches) const;

  Plan plan_;
  Landform landform_;
  Conditions conditions_;
  std::vector<Lattice> lattices_;
};

}  // namespace knoll::terrain

#include "terrain/water/batches.hpp"

#include <numbers>

#include "terrain/water/network.hpp"

namespace knoll::terrain {
namespace {

/// A grid is made at once up to this many cells across, which a tile never passes.
constexpr double widest_outline = 128;
/// On a sphere it must also be small enough for its footprint to be much the same all over.
constexpr double widest_outline_m = 7e5;
/// So little work is done generously, and kept, since the next request may well want it.
constexpr double few_cells = 8000;

}  // namespace

double Batches::margin(int level) const {
  double margin = hillside_reach + longest_reach + 1;
  for (int finer = last_; finer > level; --finer) {
    margin = (margin + halo_cells) / 2 + longest_reach + 1;
  }
  return margin;
}

double Batches::cells_across(int level) const {
  return (std::max(extent_.width_m, extent_.height_m) + 2 * extent_.reach_m) /
         lattices_[level].cell_m();
}

double Batches::window_cells(int level) const {
  // The outer cells only offer sites, which is less than all the work.
  const double cell_m = lattices_[level].cell_m();
  const double radius = margin(level) + tributary_sight / 2 + extent_.reach_m / cell_m;
  const double width = extent_.width_m / cell_m;
  const double height = extent_.height_m / cell_m;
  return width * height + 2 * radius * (width + height) + std::numbers::pi * radius * radius;
}

double Batches::paged_cells(int level) const {
  const Lattice& lattice = lattices_[level];
  const double side = static_cast<double>(lattice.cells_a_side()) / page_cells + 1;
  // A page needs all of its halo, however little of the page itself is wanted.
  const double around = margin(level) + (level < last_ ? page_cells / 4 : 0);
  const double pages = extent_.squares(page_cells * lattice.cell_m(), around * lattice.cell_m());
  const double worked = page_cells + tributary_sight;
  return (lattice.is_sphere() ? std::min(pages, 6 * side * side) : pages) * worked * worked;
}

double Batches::lone_cells(int level) const {
  // Blocks are cut along a curve, not where the gaps are, so close points make small clusters.
  constexpr double cluster_cells = 4;
  const double cluster_m = cluster_cells * lattices_[last_].cell_m();
  const double clusters = std::min(extent_.count, extent_.squares(cluster_m, 0));
  const double radius = margin(level) + tributary_sight / 2;
  return clusters * std::numbers::pi * radius * radius;
}

bool Batches::is_small_grid() const {
  const double cell_m = lattices_[last_].cell_m();
  return extent_.is_grid && extent_.reach_m == 0 && cells_across(last_) <= widest_outline &&
         (!lattices_[last_].is_sphere() || cells_across(last_) * cell_m <= widest_outline_m) &&
         window_cells(last_) < lone_cells(last_) + few_cells;
}

Batches::Kind Batches::kind(int level) const {
  if (extent_.count == 0) return level == last_ ? Kind::pages : Kind::window;
  if (is_small_grid()) return level == last_ ? Kind::outline : Kind::window;
  if (cells_across(level) < page_cells / 2.0) return Kind::window;
  if (paged_cells(level) < lone_cells(level)) return Kind::pages;
  return lone_cells(level) < few_cells ? Kind::window : Kind::lone;
}

double Batches::cells(int level) const {
  if (is_small_grid()) return window_cells(level);
  if (kind(level) == Kind::pages) return paged_cells(level);
  // A window that is extended a little at a time is worked over more than once.
  const bool is_shared = cells_across(level) < page_cells / 2.0;
  return std::min(lone_cells(level), is_shared ? 2 * window_cells(level) : 1e18);
}

std::optional<Window> Batches::outline() const {
  if (extent_.outline.empty()) return std::nullopt;
  const Lattice& lattice = lattices_[last_];
  // Points are painted in blocks, and the circle around a block at the edge overhangs the grid.
  const double spacing_m = std::sqrt(extent_.width_m * extent_.height_m / extent_.count);
  const double radius = std::sqrt(lane_group * lane_group + patch_rows * patch_rows) / 2;
  const double overhang_m =
      std::min((radius - lane_group / 2.0 + 0.5) * spacing_m, 3 * lattice.cell_m());
  return lattice.holding(extent_.outline, extent_.outline[5] - extent_.outline[3])
      .grown(overhang_m + (1.1 * hillside_reach + longest_reach) * lattice.cell_m());
}

}  // namespace knoll::terrain

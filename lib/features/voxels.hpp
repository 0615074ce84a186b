// The ground as blocks. A block depends on its position alone, so boxes agree wherever they meet.
#pragma once

#include <optional>
#include <vector>

#include "features/area.hpp"
#include "features/block_grid.hpp"
#include "features/worms.hpp"
#include "terrain/noise/volume.hpp"
#include "terrain/terrain.hpp"

namespace knoll::features {

class Voxels {
 public:
  /// `section` was read against voxels_key(). Both arguments must outlive this.
  Voxels(const params::Value& section, const terrain::Terrain& terrain);

  const std::vector<BlockType>& database() const { return database_; }
  double block_size_m() const { return block_size_m_; }

  terrain::Cost fill_cost(const Box& box, double footprint) const;
  BlockGrid fill(const Box& box, double footprint, const terrain::Call& call = {}) const;
  /// Those that touch the box at any height.
  std::vector<Worm> worms(const Box& box, double footprint, const terrain::Call& call = {}) const;
  terrain::Cost worms_cost(const Box& box, double footprint) const;
  /// About how many points worms() would give.
  double worm_points(const Box& box) const { return worms_ ? worms_->work(box).kept_points : 0; }

 private:
  /// For each of a box's columns, the ground's height in blocks, with its fraction.
  using Ground = std::vector<double>;

  Ground ground_under(const Box& box, double footprint, const terrain::Call& call) const;
  std::vector<double> surface_at(std::span<const Point> points, double footprint,
                                 const terrain::Call& call) const;
  void lay_strata(BlockGrid& grid, const Ground& ground, const terrain::Call& call) const;
  void deposit(const params::Value& ore, BlockGrid& grid, const Ground& ground,
               const terrain::Call& call) const;
  void hollow_caverns(BlockGrid& grid, const Ground& ground, const terrain::Call& call) const;
  /// The ground under the box, and `margin` blocks around it.
  Area area_of(const Box& box, double margin) const;
  Block named(const params::Value& name) const;

  const params::Value& section_;
  const terrain::Terrain& terrain_;
  std::uint64_t seed_;
  double block_size_m_;
  std::vector<BlockType> database_;
  std::vector<Block> strata_;  ///< by depth; the last goes on for ever
  std::optional<terrain::VolumeNoise> density_;
  std::optional<terrain::VolumeNoise> caverns_;
  std::optional<Worms> worms_;
};

}  // namespace knoll::features

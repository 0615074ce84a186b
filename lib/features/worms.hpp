// Perlin worms: tunnels whose heading is steered by noise. Each starts in its own square and has a
// bounded length, so any box can find all that touch it without knowing of any other box.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "features/block_grid.hpp"
#include "terrain/eval/call.hpp"

namespace knoll::features {

/// In blocks: block (i, j, k) fills i..i+1, j..j+1 and k..k+1.
using Point = std::array<double, 3>;

struct Worm {
  std::uint64_t id;
  double radius;
  std::vector<Point> points;  ///< about a block apart
};

/// What worms must know of the world they dig in, in blocks.
struct Habitat {
  /// For each point, the y of the surface as seen from there.
  std::function<std::vector<double>(std::span<const Point>)> surface;
  double bottom;
  double top;
  double sea_level;
};

class Worms {
 public:
  /// `settings` is the `worms` key of the voxels section.
  Worms(const params::Value& settings, std::uint64_t seed);

  /// Whole worms, for each that passes within its radius of the box at any height.
  std::vector<Worm> touching(const Box& box, const Habitat& habitat,
                             const terrain::Call& call) const;
  /// The work that touching() and carve() do for a box.
  struct Work {
    double surface_points;  ///< given to Habitat::surface, all within `reach` of the box
    double reach;
    double kept_points;  ///< in the worms that touch the box
    double finding;      ///< in the units of terrain::Cost, as is `carving`
    double carving;
  };
  Work work(const Box& box) const;

 private:
  double reach() const { return length_ + std::max(radius_[0], radius_[1]); }
  bool crawl(Worm& worm, const Box& box, const Habitat& habitat) const;

  std::uint64_t seed_;
  double spacing_;
  int length_;
  std::array<double, 2> radius_;
  std::array<double, 2> depth_;
  double scale_;
  double turning_;
  double climbing_;
};

/// Empties each block whose centre is within the worm's radius of one of its points.
void carve(const Worm& worm, BlockGrid& grid);

}  // namespace knoll::features

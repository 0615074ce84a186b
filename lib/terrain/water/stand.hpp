// The places from which one level's new valleys grow: the nodes of its rivers, and a site in each
// cell that no river passes through.
#pragma once

#include <vector>

#include "terrain/water/bedrock.hpp"
#include "terrain/water/landform.hpp"
#include "terrain/water/neighbours.hpp"

namespace knoll::terrain {

/// A site is left out if a river passes within this many cells of it.
inline constexpr double site_clearance = 0.55;

struct Spot {
  enum class Role : std::uint8_t { river, sea, stem, twig };

  static constexpr std::uint32_t nobody = ~std::uint32_t{0};

  bool is_water() const { return role == Role::river || role == Role::sea; }

  Role role;
  std::uint64_t id = 0;
  float surface = 0;  ///< what a neighbour compares, to find its steepest way down
  ReachEnd end = {};
  float drowning = no_lake;  ///< the lake that a site lies under, or that a river has
  float lake = drowning;     ///< the lake that its valley has
  Vec uphill = {};           ///< the gradient of the ground at a site
  Vec way = {};              ///< in which its water leaves
  /// The steepest rise to an older valley nearby, which a gentler hillside would undercut.
  float backing = 0;
  std::uint32_t outlet = nobody;  ///< a stem's steepest way down to a river or the sea
  std::uint32_t receiver = nobody;
  std::uint32_t main_donor = nobody;
};

/// The spots of a window, and the rivers that run between them.
class Stand {
 public:
  /// Sites are found within `sighted`, at the height of the ground that `coarser` paints. Each is a
  /// twig or lies in the sea. `rivers` must hold every reach within site_clearance of that window,
  /// and keep them while the stand lasts.
  Stand(const std::vector<Reach>& rivers, ReachList coarser, const Window& sighted,
        const Lattice& lattice, const Landform& landform, const Bedrock& bedrock);

  /// Whether the line between two spots crosses a river.
  bool crosses_a_river(std::uint32_t from, std::uint32_t to) const;

  /// The rivers' heads come first, in the order of the rivers.
  std::vector<Vec> places;
  std::vector<Spot> spots;
  std::uint32_t first_site;

 private:
  std::vector<std::uint64_t> find_sites(const Window& sighted);

  const std::vector<Reach>& rivers_;
  const Lattice& lattice_;
  std::vector<Vec> middles_;  ///< of the rivers
  Neighbours near_rivers_;
};

}  // namespace knoll::terrain

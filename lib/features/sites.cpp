// The masks are weighed on a grid over the area. Its places are then taken in order of weight,
// passing over any that is too near to one already taken.
#include "features/sites.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "grid/grid.hpp"
#include "math/hash.hpp"
#include "math/mercator.hpp"
#include "params/fault.hpp"
#include "terrain/eval/globe.hpp"

namespace knoll::features {
namespace {

using terrain::Triple;

/// The centres of about `step`-wide cells.
std::vector<double> centres(double low, double high, double step) {
  std::vector<double> positions(std::max<std::size_t>(std::lround((high - low) / step), 1));
  for (std::size_t i = 0; i < positions.size(); ++i) {
    positions[i] = low + (high - low) * (i + 0.5) / positions.size();
  }
  return positions;
}

/// For each place, how many steps of the grid lead to one of less weight or to the bounds, up to a
/// few. Masks often give whole areas a weight of 1, and this prefers the middle of one to its rim.
std::vector<std::uint8_t> room_around(const std::vector<float>& weights, std::size_t columns) {
  constexpr int most = 8;
  std::vector<std::uint8_t> room(weights.size(), most);
  const auto limit_by = [&](std::size_t i, std::size_t other) {
    room[i] = std::min<int>(room[i], weights[other] < weights[i] ? 0 : room[other] + 1);
  };
  for (std::size_t i = 0; i < room.size(); ++i) {
    const bool is_outermost =
        i < columns || i + columns >= room.size() || i % columns == 0 || (i + 1) % columns == 0;
    if (is_outermost) room[i] = 0;
    if (i % columns > 0) limit_by(i, i - 1);
    if (i >= columns) limit_by(i, i - columns);
  }
  for (std::size_t i = room.size(); i-- > 0;) {
    if ((i + 1) % columns > 0) limit_by(i, i + 1);
    if (i + columns < room.size()) limit_by(i, i + columns);
  }
  return room;
}

/// In metres, such that the straight line between two is never longer than the way over the ground.
Triple in_space(terrain::Surface surface, double x, double z) {
  if (surface == terrain::Surface::plane) return {x, z, 0};
  Triple point = terrain::frame_at(x, z).up;
  for (double& axis : point) axis *= math::earth_radius_m;
  return point;
}

}  // namespace

std::vector<params::Param> site_keys() {
  using namespace params;
  return {
      terrain::mask_list(),
      numbers("bounds", 4, -grid::max_reach_m, grid::max_reach_m, "Where to look: x0, z0, x1, z1.")
          .in("m")
          .required(),
      integer("count", 1, 1000, "The most sites to give.").otherwise("1"),
      number("spacing", 0, grid::max_reach_m, "No two are nearer than this.")
          .in("m")
          .otherwise("0"),
      integer("samples", 1, 1024, "How many places are tried along the longer side of the bounds.")
          .otherwise("256")};
}

SiteSearch::SiteSearch(const terrain::Terrain& terrain, const params::Value& settings,
                       double footprint)
    : terrain_(terrain),
      footprint_(footprint),
      count_(settings["count"].integer()),
      spacing_m_(settings["spacing"].number()),
      masks_(terrain.compile_masks(settings["mask"])) {
  const params::Value& bounds = settings["bounds"];
  area_ = {bounds.numbers[0], bounds.numbers[1], bounds.numbers[2], bounds.numbers[3]};
  if (area_.west >= area_.east || area_.north >= area_.south) {
    throw params::InputError(
        {{bounds.line, bounds.pointer, "must have x0 below x1, and z0 below z1"}});
  }
  const double longer = std::max(area_.east - area_.west, area_.south - area_.north);
  const double step = std::max(longer / settings["samples"].number(), grid::min_spacing_m);
  column_x_ = centres(area_.west, area_.east, step);
  row_z_ = centres(area_.north, area_.south, step);
}

terrain::Cost SiteSearch::cost() const {
  constexpr double cost_of_ranking = 50;
  constexpr double cost_of_a_distance = 0.25;
  const auto places = static_cast<double>(column_x_.size() * row_z_.size());
  const terrain::Extent extent = area_.extent(terrain_, places, footprint_, true);
  const double spacing = spacing_m_ > 0 ? cost_of_a_distance * count_ : 0;
  return terrain_.cost(extent, {.masks = masks_.get()}) + terrain_.cost(extent).sampling +
         (cost_of_ranking + spacing) * places;
}

std::vector<FoundSite> SiteSearch::sites(const terrain::Call& call) const {
  const terrain::Places places = terrain::Places::grid(column_x_, row_z_, footprint_);
  const std::vector<float> heights = terrain_.heights(places, call);
  std::vector<float> weights(places.size());
  terrain_.weigh(*masks_, places, weights, call);
  const std::vector<std::uint8_t> room = room_around(weights, column_x_.size());

  // The hash settles what is left, so that equal sites are spread over the area.
  std::vector<std::tuple<float, std::uint8_t, std::uint32_t, std::uint32_t>> ranked;
  for (std::uint32_t i = 0; i < weights.size(); ++i) {
    if (weights[i] > 0)
      ranked.emplace_back(weights[i], room[i], math::mix(terrain_.seed_hash(), i), i);
  }
  std::ranges::sort(ranked, std::greater{});

  std::vector<FoundSite> sites;
  std::vector<Triple> taken;
  for (const auto& [weight, roominess, hash, i] : ranked) {
    call.check();
    const double x = column_x_[i % column_x_.size()];
    const double z = row_z_[i / column_x_.size()];
    const Triple here = in_space(terrain_.surface(), x, z);
    const auto is_near = [&](const Triple& other) {
      const Triple way = {here[0] - other[0], here[1] - other[1], here[2] - other[2]};
      return way[0] * way[0] + way[1] * way[1] + way[2] * way[2] < spacing_m_ * spacing_m_;
    };
    if (std::ranges::any_of(taken, is_near)) continue;
    taken.push_back(here);
    sites.push_back({{x, heights[i], z}, weight});
    if (sites.size() == count_) break;
  }
  return sites;
}

}  // namespace knoll::features

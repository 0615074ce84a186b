// Lists of points are measured and ordered along Morton's curve.
#include "terrain/eval/extent.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "terrain/eval/globe.hpp"

namespace knoll::terrain {
namespace {

constexpr int morton_bits = 21;

double true_share(const Places& places, Surface surface, double south) {
  if (surface == Surface::plane) return 1;
  return (places.is_lonlat ? math::sincos_degrees(south) : math::sincos_latitude(south)).cos;
}

Triple position_of(const Places& places, Surface surface, double east, double south) {
  if (surface == Surface::plane) {
    if (!places.is_lonlat) return {east, south, 0};
    return {math::x_of_longitude(east), math::z_of_latitude(south), 0};
  }
  const math::SinCos lon =
      math::sincos_degrees(places.is_lonlat ? east : math::longitude_of_x(east));
  const math::SinCos lat =
      places.is_lonlat ? math::sincos_degrees(south) : math::sincos_latitude(south);
  constexpr double radius = math::earth_radius_m;
  return {radius * lat.cos * lon.cos, radius * lat.cos * lon.sin, radius * lat.sin};
}

/// Puts two zero bits after each bit.
std::uint64_t spread(std::uint64_t bits) {
  bits = (bits | bits << 32) & 0x1f00000000ffff;
  bits = (bits | bits << 16) & 0x1f0000ff0000ff;
  bits = (bits | bits << 8) & 0x100f00f00f00f00f;
  bits = (bits | bits << 4) & 0x10c30c30c30c30c3;
  return (bits | bits << 2) & 0x1249249249249249;
}

/// Each point's place on the curve through the smallest cube that holds them all.
struct Curve {
  Curve(const Places& list, Surface surface) : codes(list.size()) {
    std::vector<Triple> positions(list.size());
    Triple low = {1e300, 1e300, 1e300};
    for (std::size_t i = 0; i < positions.size(); ++i) {
      positions[i] = position_of(list, surface, list.east[i], list.south[i]);
      for (int axis = 0; axis < 3; ++axis) low[axis] = std::min(low[axis], positions[i][axis]);
    }
    for (const Triple& at : positions) {
      side_m = std::max({side_m, at[0] - low[0], at[1] - low[1], at[2] - low[2]});
    }
    const double steps_per_m = ((1 << morton_bits) - 1) / side_m;
    for (std::size_t i = 0; i < positions.size(); ++i) {
      for (int axis = 0; axis < 3; ++axis) {
        const auto step =
            static_cast<std::uint64_t>((positions[i][axis] - low[axis]) * steps_per_m);
        codes[i] |= spread(step) << axis;
      }
    }
  }

  std::vector<std::uint64_t> codes;
  double side_m = 1e-3;
};

Extent of_list(const Places& list, Surface surface) {
  Curve curve(list, surface);
  std::ranges::sort(curve.codes);
  std::vector<double> occupied(morton_bits + 1);
  occupied[0] = 1;
  for (std::size_t i = 1; i < curve.codes.size(); ++i) {
    const std::uint64_t differing = curve.codes[i] ^ curve.codes[i - 1];
    if (differing != 0) ++occupied[morton_bits - (std::bit_width(differing) - 1) / 3];
  }
  std::partial_sum(occupied.begin(), occupied.end(), occupied.begin());
  double shares = 0;
  for (const double south : list.south) shares += true_share(list, surface, south);
  const auto count = static_cast<double>(list.size());
  return {.count = count,
          .footprint_m = list.footprint * (list.true_footprint ? 1 : shares / count),
          .width_m = curve.side_m,
          .height_m = curve.side_m,
          .occupied = std::move(occupied)};
}

/// A Mercator grid shrinks toward a pole. Its footprint is taken from its middle row, and its size
/// from the row nearest the equator, which may be any number of times as wide.
Extent of_grid(const Places& grid, Surface surface) {
  const auto [west, east] = std::ranges::minmax(grid.east);
  const auto [first, last] = std::ranges::minmax(grid.south);
  const double share = true_share(grid, surface, (first + last) / 2);
  const double widest = true_share(grid, surface, std::clamp(0.0, first, last));
  const double unit_m = grid.is_lonlat ? math::x_of_longitude(1) : 1;
  std::vector<math::Vec> outline;
  for (const double south : {first, (first + last) / 2, last}) {
    for (const double along : {west, (west + east) / 2, east}) {
      const auto [x, y, z] = position_of(grid, surface, along, south);
      outline.push_back({x, y, z});
    }
  }
  return {.count = static_cast<double>(grid.size()),
          .footprint_m = grid.footprint * (grid.true_footprint ? 1 : share),
          .width_m = (east - west) * unit_m * widest,
          .height_m = (last - first) * (grid.is_lonlat ? unit_m : widest),
          .is_grid = true,
          .outline = std::move(outline)};
}

}  // namespace

Extent Extent::of(const Places& places, Surface surface) {
  if (places.size() == 0) return {};
  return places.is_grid ? of_grid(places, surface) : of_list(places, surface);
}

double Extent::squares(double side_m, double margin_m) const {
  const double around = 1 + 2 * (margin_m + reach_m) / side_m;
  const double in_rectangle = (around + width_m / side_m) * (around + height_m / side_m);
  if (occupied.empty()) return std::min(in_rectangle, count * around * around);
  double fewest = count * around * around;
  double cube_m = width_m;
  for (const double cubes : occupied) {
    const double across = around + cube_m / side_m;
    fewest = std::min(fewest, cubes * across * across);
    cube_m /= 2;
  }
  return fewest;
}

std::vector<std::uint32_t> neighbourly_order(const Places& list, Surface surface) {
  const Curve curve(list, surface);
  std::vector<std::uint32_t> order(list.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::uint32_t i) { return curve.codes[i]; });
  return order;
}

}  // namespace knoll::terrain

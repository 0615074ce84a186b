#include "terrain/eval/patches.hpp"

#include <vector>

#include "math/mercator.hpp"
#include "terrain/eval/arithmetic.hpp"
#include "terrain/eval/extent.hpp"

namespace knoll::terrain {
namespace {

struct Size {
  std::size_t columns;
  std::size_t rows;
};

// Tuned so that one octave's arrays stay in a 32 KiB first-level cache. Square patches also let a
// mask rule out a whole block, and neighbouring points share lattice cells, more often than rows
// do.
constexpr Size small_patch = {lane_group, 16};
constexpr Size large_patch = {64, 32};
constexpr std::size_t list_block = 256;

/// Calls cut(patch, first column or point, first row or point).
template <class Cut>
void cut_up(const Places& places, Size size, const Cut& cut) {
  const std::size_t width = places.east.size();
  if (!places.is_grid) {
    for (std::size_t first = 0; first < width; first += list_block) {
      cut(Patch{first, std::min(list_block, width - first), 1, 0}, first, first);
    }
    return;
  }
  for (std::size_t row = 0; row < places.south.size(); row += size.rows) {
    for (std::size_t column = 0; column < width; column += size.columns) {
      cut(Patch{row * width + column, std::min(size.columns, width - column),
                std::min(size.rows, places.south.size() - row), width},
          column, row);
    }
  }
}

template <class Convert>
auto converted(Places::Axis axis, const Convert& convert) {
  std::vector<decltype(convert(0.0))> out(axis.size());
  std::ranges::transform(axis, out.begin(), convert);
  return out;
}

void each_plane_patch(const Places& places, Size size, const PatchVisitor& visit) {
  const float sharpness = sharpness_of(places.footprint);
  const Detail detail{sharpness, sharpness};
  cut_up(places, size, [&](const Patch& patch, std::size_t column, std::size_t row) {
    Scratch scratch;
    const Places::Axis x = places.east.subspan(column, patch.columns);
    if (places.is_grid) {
      const Points grid(scratch, x, places.south.subspan(row, patch.rows));
      return visit({grid, detail}, patch);
    }
    const Points points(scratch, 2, padded(patch.columns));
    int axis = 0;
    for (const Places::Axis from : {x, places.south.subspan(row, patch.columns)}) {
      double* to = points.coordinates()[axis++];
      std::fill(std::ranges::copy(from, to).out, to + points.count(), from.back());
    }
    visit({points, detail}, patch);
  });
}

/// A circle of latitude.
struct Parallel {
  double radius_m;
  double north_m;
  float sharpness;
};

void each_sphere_patch(const Places& places, const PatchVisitor& visit) {
  const std::vector<math::SinCos> meridians = converted(places.east, [&](double east) {
    return math::sincos_degrees(places.is_lonlat ? east : math::longitude_of_x(east));
  });
  const std::vector<Parallel> parallels = converted(places.south, [&](double south) {
    const auto [sin, cos] =
        places.is_lonlat ? math::sincos_degrees(south) : math::sincos_latitude(south);
    return Parallel{math::earth_radius_m * cos, math::earth_radius_m * sin,
                    sharpness_of(places.footprint * (places.true_footprint ? 1 : cos))};
  });
  cut_up(places, small_patch, [&](const Patch& patch, std::size_t column, std::size_t row) {
    Scratch scratch;
    const std::size_t width = padded(patch.columns);
    Points points(scratch, 3, width * patch.rows);
    const auto [x, y, z] = points.coordinates();
    float* sharpness = scratch.array(points.count());
    for (std::size_t down = 0, i = 0; down < patch.rows; ++down) {
      for (std::size_t lane = 0; lane < width; ++lane, ++i) {
        const std::size_t across = std::min(lane, patch.columns - 1);
        const Parallel& parallel = parallels[row + (places.is_grid ? down : across)];
        x[i] = parallel.radius_m * meridians[column + across].cos;
        y[i] = parallel.radius_m * meridians[column + across].sin;
        z[i] = parallel.north_m;
        sharpness[i] = parallel.sharpness;
      }
    }
    if (places.is_grid) {
      auto* levels = scratch.array<double>(patch.rows);
      for (std::size_t k = 0; k < padded(patch.rows); ++k)
        levels[k] = z[std::min(k, patch.rows - 1) * width];
      points.row_levels = levels;
    }
    const auto [least, most] = extent(sharpness, points.count());
    visit({points, {least, most, sharpness}}, patch);
  });
}

}  // namespace

void each_patch(const Places& places, Surface surface, bool large, const PatchVisitor& visit) {
  if (surface == Surface::sphere) return each_sphere_patch(places, visit);
  const Size size = large ? large_patch : small_patch;
  if (!places.is_lonlat) return each_plane_patch(places, size, visit);
  const std::vector<double> x = converted(places.east, math::x_of_longitude);
  const std::vector<double> z =
      converted(places.south, [](double lat) { return math::z_of_latitude(lat); });
  each_plane_patch({x, z, places.footprint, places.is_grid}, size, visit);
}

void each_neighbourhood(const Places& list, Surface surface, const PatchVisitor& visit) {
  const std::vector<std::uint32_t> order = neighbourly_order(list, surface);
  std::vector<double> east(order.size());
  std::vector<double> south(order.size());
  for (std::size_t i = 0; i < order.size(); ++i) {
    east[i] = list.east[order[i]];
    south[i] = list.south[order[i]];
  }
  Places arranged = list;
  arranged.east = east;
  arranged.south = south;
  each_patch(arranged, surface, false, [&](const Block& block, Patch patch) {
    patch.order = order.data();
    visit(block, patch);
  });
}

}  // namespace knoll::terrain

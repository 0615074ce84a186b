#include "terrain/eval/patches.hpp"

#include "math/mercator.hpp"
#include "terrain/eval/arithmetic.hpp"
#include "terrain/eval/extent.hpp"

namespace knoll::terrain {
namespace {

// A larger patch spreads the work that is done for each block over more points. A smaller one keeps
// an octave's arrays in the first-level cache, and is more often ruled out by a mask or held in one
// cell of a lattice. These sizes were the quickest.
constexpr Patches::Size small_patch = {lane_group, patch_rows};
constexpr Patches::Size large_patch = {64, 32};
constexpr Patches::Size list_block = {256, 1};

template <class Convert>
auto converted(Places::Axis axis, const Convert& convert) {
  std::vector<decltype(convert(0.0))> out(axis.size());
  std::ranges::transform(axis, out.begin(), convert);
  return out;
}

std::size_t pieces(std::size_t length, std::size_t each) { return (length + each - 1) / each; }

}  // namespace

Patches::Patches(const Places& places, Surface surface, Cut cut)
    : places_(places),
      is_sphere_(surface == Surface::sphere),
      size_(!places.is_grid                    ? list_block
            : cut == Cut::large && !is_sphere_ ? large_patch
                                               : small_patch),
      across_(pieces(places.east.size(), size_.columns)),
      count_(places.is_grid ? across_ * pieces(places.south.size(), size_.rows) : across_) {
  if (cut == Cut::neighbourly && !places.is_grid) {
    order_ = neighbourly_order(places, surface);
    std::vector<double> east(order_.size());
    std::vector<double> south(order_.size());
    for (std::size_t i = 0; i < order_.size(); ++i) {
      east[i] = places.east[order_[i]];
      south[i] = places.south[order_[i]];
    }
    hold(std::move(east), std::move(south));
  }
  if (is_sphere_) {
    meridians_ = converted(places_.east, [&](double east) {
      return math::sincos_degrees(places.is_lonlat ? east : math::longitude_of_x(east));
    });
    parallels_ = converted(places_.south, [&](double south) {
      const auto [sin, cos] =
          places.is_lonlat ? math::sincos_degrees(south) : math::sincos_latitude(south);
      return Parallel{math::earth_radius_m * cos, math::earth_radius_m * sin,
                      sharpness_of(places.footprint * (places.true_footprint ? 1 : cos))};
    });
  } else if (places.is_lonlat) {
    hold(converted(places_.east, math::x_of_longitude),
         converted(places_.south, [](double lat) { return math::z_of_latitude(lat); }));
  }
}

void Patches::hold(std::vector<double> east, std::vector<double> south) {
  east_ = std::move(east);
  south_ = std::move(south);
  places_.east = east_;
  places_.south = south_;
}

void Patches::visit(std::size_t index, const PatchVisitor& visitor) const {
  const std::size_t width = places_.east.size();
  const std::size_t column = index % across_ * size_.columns;
  const std::size_t row = places_.is_grid ? index / across_ * size_.rows : column;
  const std::size_t columns = std::min(size_.columns, width - column);
  Patch patch{column, columns, 1, 0, padded(columns), order_.empty() ? nullptr : order_.data()};
  if (places_.is_grid) {
    patch.first += row * width;
    patch.rows = std::min(size_.rows, places_.south.size() - row);
    patch.stride = width;
    // A picture's border, or a chunk's last column, would otherwise be nearly all padding.
    if (is_sphere_ && columns <= lane_group / 2) patch.width = columns;
  }
  is_sphere_ ? on_sphere(patch, column, row, visitor) : on_plane(patch, column, row, visitor);
}

void Patches::on_plane(const Patch& patch, std::size_t column, std::size_t row,
                       const PatchVisitor& visitor) const {
  const float sharpness = sharpness_of(places_.footprint);
  const Detail detail{sharpness, sharpness};
  Scratch scratch;
  const Places::Axis x = places_.east.subspan(column, patch.columns);
  if (places_.is_grid) {
    const Points grid(scratch, x, places_.south.subspan(row, patch.rows));
    return visitor({grid, detail}, patch);
  }
  const Points points(scratch, 2, patch.width);
  int axis = 0;
  for (const Places::Axis from : {x, places_.south.subspan(row, patch.columns)}) {
    double* to = points.coordinates()[axis++];
    std::fill(std::ranges::copy(from, to).out, to + points.count(), from.back());
  }
  visitor({points, detail}, patch);
}

void Patches::on_sphere(const Patch& patch, std::size_t column, std::size_t row,
                        const PatchVisitor& visitor) const {
  Scratch scratch;
  Points points(scratch, 3, padded(patch.width * patch.rows));
  const Coordinates at = points.coordinates();
  float* sharpness = scratch.array(points.count());
  if (places_.is_grid && patch.width == lane_group) {
    auto* cos = scratch.array<double>(lane_group);
    auto* sin = scratch.array<double>(lane_group);
    for (std::size_t lane = 0; lane < lane_group; ++lane) {
      const math::SinCos& meridian = meridians_[column + std::min(lane, patch.columns - 1)];
      cos[lane] = meridian.cos;
      sin[lane] = meridian.sin;
    }
    auto* levels = scratch.array<double>(patch.rows + lane_group);
    for (std::size_t down = 0; down < patch.rows; ++down) {
      const Parallel parallel = parallels_[row + down];
      levels[down] = parallel.north_m;
      each_point(lane_group, [=, first = down * lane_group](std::size_t lane) {
        at[0][first + lane] = parallel.radius_m * cos[lane];
        at[1][first + lane] = parallel.radius_m * sin[lane];
        at[2][first + lane] = parallel.north_m;
        sharpness[first + lane] = parallel.sharpness;
      });
    }
    std::fill_n(levels + patch.rows, lane_group, levels[patch.rows - 1]);
    points.row_levels = levels;
  } else {
    // Padding repeats the last place.
    for (std::size_t i = 0, down = 0, across = 0; i < points.count(); ++i) {
      const Parallel& parallel = parallels_[row + (places_.is_grid ? down : across)];
      at[0][i] = parallel.radius_m * meridians_[column + across].cos;
      at[1][i] = parallel.radius_m * meridians_[column + across].sin;
      at[2][i] = parallel.north_m;
      sharpness[i] = parallel.sharpness;
      if (across + 1 < patch.columns) {
        ++across;
      } else if (down + 1 < patch.rows) {
        across = 0;
        ++down;
      }
    }
  }
  const auto [least, most] = extent(sharpness, points.count());
  visitor({points, {least, most, sharpness}}, patch);
}

void each_patch(const Places& places, Surface surface, bool large, const PatchVisitor& visit) {
  const Patches patches(places, surface, large ? Patches::Cut::large : Patches::Cut::small);
  for (std::size_t index = 0; index < patches.count(); ++index) patches.visit(index, visit);
}

}  // namespace knoll::terrain

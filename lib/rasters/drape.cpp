#include "rasters/drape.hpp"

#include <algorithm>
#include <limits>

#include "math/angles.hpp"
#include "math/wide.hpp"

namespace knoll::rasters {
namespace {

using math::earth_radius_m;
using math::length;
using math::SinCos;
using math::Vec;
using places::packet_size;
using System = Georeference::System;

constexpr Projected off_the_map = {NAN, NAN, 0, 0, 0, 0};
constexpr double degrees_a_radian = 1 / math::radians_per_degree;
constexpr double metres_a_degree = earth_radius_m * math::radians_per_degree;
/// In samples. A point on the outer edge is inside, whichever way it was rounded.
constexpr double edge_slack = 1e-6;

/// Rises along an S-curve from 0 at a distance of 0 to 1 at `falloff`.
Sloped eased(const Sloped& distance, double falloff) {
  if (distance.value >= falloff || falloff == 0) return {1};
  const double t = std::max(distance.value, 0.0) / falloff;
  const double rate = 6 * t * (1 - t) / falloff;
  return {t * t * (3 - 2 * t), rate * distance.by_column, rate * distance.by_row};
}

}  // namespace

Drape::Drape(const Raster& raster, const Pyramid& border, const Georeference& georeference,
             places::Space space, double falloff_m)
    : raster_(raster),
      border_(border),
      place_(georeference),
      space_(space),
      falloff_m_(falloff_m),
      meridian_(math::sincos_degrees(central_meridian(georeference.zone))) {
  const Georeference::Offset& across = place_.column_step;
  const Georeference::Offset& down = place_.row_step;
  const int columns = raster.values.columns();
  const int rows = raster.values.rows();
  const double area = across[0] * down[1] - across[1] * down[0];
  to_column_ = {down[1] / area, -down[0] / area};
  to_row_ = {-across[1] / area, across[0] / area};
  middle_easting_ = place_.corner[0] + (across[0] * columns + down[0] * rows) / 2;
  const bool is_degrees = place_.system == System::degrees;
  edges_.closes = place_.closes(columns) && (space.is_sphere || is_degrees);
  for (const int end : {0, 1}) {
    const double past_pole =
        (std::abs(place_.corner[1] + end * rows * down[1]) - 90) / std::abs(down[1]);
    has_no_edge_[end] = is_degrees && edges_.closes && past_pole > -0.01;
    edges_.is_pole[end] = has_no_edge_[end] && past_pole < 0.01;
  }
  measure();
}

/// For UTM this takes the Earth to be a sphere, and is up to 25 km out.
Vec Drape::point_at(double column, double row) const {
  double east = place_.corner[0] + column * place_.column_step[0] + row * place_.row_step[0];
  double north = place_.corner[1] + column * place_.column_step[1] + row * place_.row_step[1];
  if (place_.system == System::mercator) {
    if (!space_.is_sphere) return {east, -north};
    east = math::longitude_of_x(east);
    north = math::latitude_of_z(-north);
  } else if (place_.system == System::utm) {
    constexpr double radius_m = 6'364'902;
    const SinCos xi = math::sincos((north - (place_.zone < 0 ? 1e7 : 0)) / radius_m);
    const double growth = math::exp((east - 500'000) / radius_m);
    const double sinh = std::clamp((growth - 1 / growth) / 2, -1e9, 1e9);
    east = central_meridian(place_.zone) + math::atan2(sinh, xi.cos) / math::radians_per_degree;
    north =
        math::atan2(xi.sin, std::sqrt(sinh * sinh + xi.cos * xi.cos)) / math::radians_per_degree;
  }
  return places::Tracer(space_, true).point({east, north});
}

void Drape::measure() {
  constexpr int steps = 8;
  const double columns = raster_.values.columns();
  const double rows = raster_.values.rows();
  bounds_.centre = point_at(columns / 2, rows / 2);
  double narrowest = 1;  // the least cosine of its latitudes
  bool is_on_map = true;
  for (int down = 0; down <= steps; ++down) {
    for (int across = 0; across <= steps; ++across) {
      const Vec point = point_at(columns * across / steps, rows * down / steps);
      bounds_.radius_m = std::max(bounds_.radius_m, length(point - bounds_.centre));
      narrowest = std::min(narrowest, space_.is_sphere ? length({point.x, point.y}) / earth_radius_m
                                                       : math::sincos_latitude(point.y).cos);
      is_on_map = is_on_map && std::max(std::abs(point.x), std::abs(point.y)) < 1.95e7;
    }
  }
  width_m_ = 1.4 * bounds_.radius_m;
  bounds_.radius_m *= 1.2;
  if (place_.system == System::utm) bounds_.radius_m += 60e3 / (space_.is_sphere ? 1 : narrowest);
  const bool is_flat = !space_.is_sphere && place_.system == System::mercator;
  if (!is_flat && (bounds_.radius_m > earth_radius_m / 2 || !is_on_map || edges_.closes)) {
    bounds_.radius_m = std::numeric_limits<double>::infinity();
  }
  const double unit_m = place_.system == System::degrees ? metres_a_degree
                        : place_.system == System::utm   ? 0.45
                        : space_.is_sphere               ? narrowest
                                                         : 1;
  if (place_.is_upright()) whole_at_m_ = 0.99 * unit_m * std::abs(place_.row_step[1]);
}

double Drape::nearest_turn(double easting) const {
  const double turn = place_.system == System::degrees ? 360 : math::circumference_m;
  const double turns = place_.system == System::degrees ? 1.0 / 360 : 1 / math::circumference_m;
  return easting - turn * std::floor((easting - middle_easting_) * turns + 0.5);
}

Projected Drape::in_zone(const SinCos& longitude, const SinCos& latitude) const {
  const SinCos relative{longitude.sin * meridian_.cos - longitude.cos * meridian_.sin,
                        longitude.cos * meridian_.cos + longitude.sin * meridian_.sin};
  return relative.cos < 0.5 ? off_the_map : to_utm(relative, latitude, place_.zone < 0);
}

Drape::Projections Drape::from_sphere(const places::Packet& points) const {
  math::Sixteen out_m;  // from the axis
  math::Sixteen radius_m;
  for (std::size_t i = 0; i < packet_size; ++i) {
    const double level = points.x[i] * points.x[i] + points.y[i] * points.y[i];
    out_m[i] = std::sqrt(level + 1e-12);
    radius_m[i] = std::sqrt(level + 1e-12 + points.z[i] * points.z[i]);
  }
  Projections at;
  if (place_.system == System::utm) {
    for (std::size_t i = 0; i < packet_size; ++i) {
      at[i] = in_zone({points.y[i] / out_m[i], points.x[i] / out_m[i]},
                      {points.z[i] / radius_m[i], out_m[i] / radius_m[i]});
    }
    return at;
  }
  const math::Sixteen east = math::atan2_each(points.y, points.x);
  if (place_.system == System::mercator) {
    for (std::size_t i = 0; i < packet_size; ++i) {
      const double stretch = radius_m[i] / out_m[i];
      const double north = math::log((radius_m[i] + std::abs(points.z[i])) / out_m[i]);
      at[i] = {nearest_turn(east[i] * earth_radius_m),
               std::copysign(north, points.z[i]) * earth_radius_m,
               stretch,
               0,
               0,
               stretch};
    }
    return at;
  }
  const math::Sixteen north = math::atan2_each(points.z, out_m);
  for (std::size_t i = 0; i < packet_size; ++i) {
    at[i] = {nearest_turn(east[i] * degrees_a_radian),
             north[i] * degrees_a_radian,
             radius_m[i] / (out_m[i] * metres_a_degree),
             0,
             0,
             1 / metres_a_degree};
  }
  return at;
}

/// x and z are Web Mercator's, and the rates are for each unit of those.
Drape::Projections Drape::from_plane(const places::Packet& points) const {
  Projections at;
  SinCos latitude{};
  double north = 0;
  for (std::size_t i = 0; i < packet_size; ++i) {
    if (place_.system == System::mercator) {
      at[i] = {points.x[i], -points.y[i], 1, 0, 0, 1};
      continue;
    }
    if (i == 0 || points.y[i] != points.y[i - 1]) {
      latitude = math::sincos_latitude(points.y[i]);
      north = math::atan2(latitude.sin, latitude.cos) * degrees_a_radian;
    }
    const double east = points.x[i] * (1 / metres_a_degree);
    const bool is_on_map = std::abs(east) <= 180.000001;
    const double shrink = std::max(latitude.cos, 1e-12);
    if (place_.system == System::degrees) {
      at[i] = {is_on_map || edges_.closes ? nearest_turn(east) : east,
               north,
               1 / metres_a_degree,
               0,
               0,
               shrink * (1 / metres_a_degree)};
      continue;
    }
    const Projected own = is_on_map ? in_zone(math::sincos_degrees(east), latitude) : off_the_map;
    at[i] = {own.easting,
             own.northing,
             own.easting_by_east * shrink,
             own.easting_by_north * shrink,
             own.northing_by_east * shrink,
             own.northing_by_north * shrink};
  }
  return at;
}

Sloped Drape::weight_at(const Probe& probe, double columns_a_metre, double rows_a_metre) const {
  const int columns = raster_.values.columns();
  const int rows = raster_.values.rows();
  Sloped weight{1};
  if (falloff_m_ > 0) {
    const double across = edges_.closes ? 0 : falloff_m_ * columns_a_metre;
    const auto down = [&](int end) { return has_no_edge_[end] ? 0 : falloff_m_ * rows_a_metre; };
    weight = eased({probe.column, 1, 0}, across) * eased({columns - probe.column, -1, 0}, across) *
             eased({probe.row, 0, 1}, down(0)) * eased({rows - probe.row, 0, -1}, down(1));
  }
  if (!border_.empty()) {
    const Sloped inward = border_.at(probe, edges_);
    if (inward.value <= 0) return {};
    weight = weight * eased(inward, falloff_m_ * rows_a_metre);
  }
  return raster_.alpha.empty() ? weight : weight * raster_.alpha.at(probe, edges_);
}

Drape::Sample Drape::sample_at(const Vec& point, const Projected& at, double footprint_m,
                               bool with_gradient) const {
  const Pyramid& values = raster_.values;
  // The place along one of the raster's axes, and its rates eastward and northward.
  const auto along = [&](const Georeference::Offset& axis) {
    return Vec{
        axis[0] * (at.easting - place_.corner[0]) + axis[1] * (at.northing - place_.corner[1]),
        axis[0] * at.easting_by_east + axis[1] * at.northing_by_east,
        axis[0] * at.easting_by_north + axis[1] * at.northing_by_north};
  };
  const Vec column = along(to_column_);
  const Vec row = along(to_row_);
  const auto lies_within = [](double position, int count, bool is_open_before, bool is_open_after) {
    return position >= (is_open_before ? -1 : -edge_slack) &&
           position <= count + (is_open_after ? 1 : edge_slack);
  };
  if (!lies_within(column.x, values.columns(), edges_.closes, edges_.closes) ||
      !lies_within(row.x, values.rows(), has_no_edge_[0], has_no_edge_[1])) {
    return {};
  }
  const auto size_of = [](const Vec& axis) {
    return axis.y == 0 || axis.z == 0 ? std::abs(axis.y + axis.z) : length({axis.y, axis.z});
  };
  const double columns_a_metre = size_of(column);
  const double rows_a_metre = size_of(row);
  const Probe probe{column.x, row.x, footprint_m * std::min(columns_a_metre, rows_a_metre)};
  const Sloped weight = weight_at(probe, columns_a_metre, rows_a_metre);
  if (weight.value <= 0) return {};
  const Sloped value = values.at(probe, edges_);
  if (!with_gradient) return {{value.value}, {weight.value}};

  const Vec up = space_.up_at(point);
  const Vec east = space_.is_sphere ? math::direction({-up.y, up.x}) : Vec{1, 0};
  const Vec north = space_.is_sphere ? cross(up, east) : Vec{0, -1};
  const auto graded = [&](const Sloped& sloped) {
    const Vec rates = column * sloped.by_column + row * sloped.by_row;
    return Graded{sloped.value, east * rates.y + north * rates.z};
  };
  return {graded(value), graded(weight)};
}

places::Lanes<Drape::Sample> Drape::read(const places::Packet& points,
                                         const places::Lanes<double>& footprints_m,
                                         bool with_gradients) const {
  places::Lanes<Sample> samples;
  math::run_wide([&] {
    const Projections at = space_.is_sphere ? from_sphere(points) : from_plane(points);
    for (std::size_t i = 0; i < packet_size; ++i) {
      samples[i] = sample_at(points[i], at[i], footprints_m[i], with_gradients);
    }
  });
  return samples;
}

}  // namespace knoll::rasters

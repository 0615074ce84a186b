#include "terrain/layers/plots.hpp"

#include <algorithm>

#include "math/elementary.hpp"
#include "math/mercator.hpp"

namespace knoll::terrain {
namespace {

using math::earth_radius_m;
using math::pi;
using math::Vec;

/// An arc of up to 60 degrees is less than this many times its chord.
constexpr double arc_over_chord = 1.05;

std::int64_t whole(double index) { return static_cast<std::int64_t>(std::floor(index)); }

}  // namespace

Plots::Plots(int dims, double side_m)
    : is_sphere_(dims == 3),
      side_m_(side_m),
      bands_(std::max(std::floor(pi * earth_radius_m / side_m), 1.0)) {}

double Plots::count_under(const Vec& low, const Vec& high) const {
  const Vec plots = (high - low) * (1 / side_m_);
  return is_sphere_ ? (length(plots) + 1) * (length(plots) + 1) : (plots.x + 1) * (plots.y + 1);
}

Plots::Span Plots::span_under(const Vec& low, const Vec& high) const {
  if (!is_sphere_) {
    return {whole(low.y / side_m_), whole(high.y / side_m_), low.x / side_m_, high.x / side_m_};
  }
  const Vec centre = (low + high) * 0.5;
  const double sine = length(high - low) / (2 * length(centre) + 1);
  const double radius = sine < 0.5 ? arc_over_chord * sine : pi;
  const double latitude = math::atan2(centre.z, math::length({centre.x, centre.y}));
  const auto row = [&](double at) {
    return whole(std::clamp((at / pi + 0.5) * bands_, 0.0, bands_ - 1));
  };
  const double least_cosine = math::sincos(std::min(std::abs(latitude) + radius, pi / 2)).cos;
  const double half_width = radius < pi * least_cosine ? radius / least_cosine : pi;
  const double longitude = math::atan2(centre.y, centre.x);
  return {row(latitude - radius), row(latitude + radius), (longitude - half_width) / (2 * pi),
          (longitude + half_width) / (2 * pi)};
}

double Plots::narrowing(std::int64_t row) const {
  const auto south = static_cast<double>(row);
  return math::sincos_degrees(180 * std::min(south, bands_ - 1 - south) / bands_).sin;
}

std::int64_t Plots::columns_round(double narrowing) const {
  return whole(2 * pi * earth_radius_m * narrowing / side_m_);
}

std::array<std::int64_t, 3> Plots::columns_of(const Span& span, std::int64_t row) const {
  if (!is_sphere_) return {whole(span.west), whole(span.east), 0};
  const std::int64_t round = columns_round(narrowing(row));
  const std::int64_t first = whole(span.west * static_cast<double>(round));
  return {first, std::min(whole(span.east * static_cast<double>(round)), first + round - 1), round};
}

Vec Plots::point_in(const Plot& plot, double margin_m, double across, double along) const {
  const auto within = [](std::int64_t index, double side, double margin, double share) {
    return static_cast<double>(index) * side + margin + share * (side - 2 * margin);
  };
  if (!is_sphere_) {
    return {within(plot.column, side_m_, margin_m, across),
            within(plot.row, side_m_, margin_m, along)};
  }
  const double cosine = narrowing(plot.row);
  const double margin = arc_over_chord * margin_m / earth_radius_m;
  const double width = 2 * pi / static_cast<double>(columns_round(cosine));
  const math::SinCos lon = math::sincos(within(plot.column, width, margin / cosine, across));
  const math::SinCos lat = math::sincos(within(plot.row, pi / bands_, margin, along) - pi / 2);
  return Vec{lat.cos * lon.cos, lat.cos * lon.sin, lat.sin} * earth_radius_m;
}

}  // namespace knoll::terrain

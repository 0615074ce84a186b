// Plots of ground for scattered features. Each holds at most one, wholly inside it, so a point
// needs only the plot that it lies in. They are squares on a plane. On a sphere they lie in bands
// between parallels, each with as many as fit, so they are about as dense everywhere.
#pragma once

#include <array>
#include <cstdint>

#include "math/vec.hpp"

namespace knoll::terrain {

class Plots {
 public:
  struct Plot {
    std::int64_t column;
    std::int64_t row;
  };

  /// The bands at the poles hold no plots, and with wider ones there would be no other band.
  static constexpr double widest_on_sphere_m = 6e6;

  /// No plot is narrower than `side_m`.
  Plots(int dims, double side_m);

  /// About how many lie under a box with these two corners.
  double count_under(const math::Vec& low, const math::Vec& high) const;

  /// Calls use(plot) once for each that has ground in that box, and for a few more.
  template <class Use>
  void each_under(const math::Vec& low, const math::Vec& high, const Use& use) const {
    const Span span = span_under(low, high);
    for (std::int64_t row = span.first_row; row <= span.last_row; ++row) {
      const auto [first, last, round] = columns_of(span, row);
      for (std::int64_t column = first; column <= last; ++column) {
        use(Plot{round > 0 ? (column % round + round) % round : column, row});
      }
    }
  }

  /// The point that lies these shares of the way across and along the part of a plot that is
  /// `margin_m` from its edges. The margin is at most 0.4 of the side.
  math::Vec point_in(const Plot& plot, double margin_m, double across, double along) const;

 private:
  struct Span {
    std::int64_t first_row;
    std::int64_t last_row;
    double west;  ///< in plots on a plane, and in turns on a sphere
    double east;
  };

  Span span_under(const math::Vec& low, const math::Vec& high) const;
  /// The first and the last, and how many go round the sphere, which is 0 on a plane.
  std::array<std::int64_t, 3> columns_of(const Span& span, std::int64_t row) const;
  /// The cosine of the latitude of a band's edge that is nearer to the pole.
  double narrowing(std::int64_t row) const;
  std::int64_t columns_round(double narrowing) const;

  bool is_sphere_;
  double side_m_;
  double bands_;  ///< from pole to pole
};

}  // namespace knoll::terrain

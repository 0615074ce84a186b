// How long a part of a world takes, which depends on how it is sampled. It decides no height, and
// not which worlds are valid, so it may be measured afresh in any release. `scripts/bench cost`
// compares it with the time taken.
#pragma once

#include <functional>
#include <limits>
#include <vector>

#include "terrain/eval/extent.hpp"

namespace knoll::terrain {

/// What decides the work at one sample.
struct Sampling {
  double footprint_m = 0;
  bool has_gradient = false;
  bool is_grid = false;  ///< a regular grid on a plane

  bool operator==(const Sampling&) const = default;
};

/// Work at one sample, in octaves of 2D Perlin noise at scattered points.
struct Pace {
  double scattered = 0;
  double with_gradient = 1.5 * scattered;
  double on_grid = scattered;  ///< with no gradient

  double at(const Sampling& how) const {
    return how.has_gradient ? with_gradient : how.is_grid ? on_grid : scattered;
  }
};

/// Refines Traits::cost and Traits::resamples. What it does not replace of them is charged in full
/// at every footprint, so a simple layer need not declare any of this.
class Effort {
 public:
  static constexpr double never = std::numeric_limits<double>::infinity();

  double replaced_cost = 0;
  int replaced_resamples = 0;
  /// The footprint of each call of sample_around().
  std::vector<double> stencils_m = {};
  /// Work that the first sample of a compiled world does for all the rest.
  double once = 0;
  /// Extents of the ground below that it reads once, wherever it is sampled.
  std::vector<Extent> surveys = {};

  /// In place of `cost`, charges `pace` at footprints finer than `fades_at_m`.
  void replace(double cost, const Pace& pace, double fades_at_m = never);
  /// In place of `cost`, charges what the function gives.
  void replace(double cost, std::function<double(const Sampling&)> work);
  /// The points are moved before they are used, so no shortcut for grids applies.
  void leave_grid();
  void include(const Effort& other);

  /// For one sample of a part whose Traits::cost is `cost`, without the ground below.
  double at(const Sampling& how, double cost) const;

 private:
  struct Part {
    double fades_at_m;
    Pace pace;
  };

  std::vector<Part> parts_;  ///< one for each power of two, so that there are never many
  std::vector<std::function<double(const Sampling&)>> nested_;
};

/// The least power of two that is not below a length. It keeps 0 and infinity.
double whole_octave(double length_m);

}  // namespace knoll::terrain

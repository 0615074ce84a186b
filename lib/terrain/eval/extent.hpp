// How much ground a request covers, and how closely: all that its cost depends on.
#pragma once

#include <cstdint>
#include <vector>

#include "math/vec.hpp"
#include "terrain/eval/places.hpp"

namespace knoll::terrain {

/// Lengths are true metres.
struct Extent {
  double count = 0;  ///< of samples
  double footprint_m = 0;
  double width_m = 0;  ///< of a rectangle around the samples
  double height_m = 0;
  bool is_grid = false;
  double reach_m = 0;  ///< how far from each sample the ground may be read
  /// For a list that may be clustered: how many cubes its points occupy, from one cube of side
  /// `width_m` down by halves. Empty where the samples are evenly spread.
  std::vector<double> occupied = {};
  /// For a grid whose place is known: its corners, the middles of its sides and its centre, row by
  /// row, along the axes that Points uses.
  std::vector<math::Vec> outline = {};

  static Extent of(const Places& places, Surface surface);
  static Extent grid(double columns, double rows, double spacing_m, double footprint_m) {
    return {columns * rows, footprint_m, (columns - 1) * spacing_m, (rows - 1) * spacing_m, true};
  }

  /// About how many squares of a lattice lie within `margin_m` of a sample.
  double squares(double side_m, double margin_m) const;
};

/// Work in octaves of 2D Perlin noise at scattered points, each about 2 ns.
struct Cost {
  double sampling = 0;
  double setup = 0;  ///< of regions and surveys, which may be at hand already

  /// With nothing at hand. Budgets use this, so that a refusal never depends on the cache.
  double cold() const { return sampling + setup; }

  Cost operator+(const Cost& other) const {
    return {sampling + other.sampling, setup + other.setup};
  }
  /// With more work that every request does.
  Cost operator+(double work) const { return {sampling + work, setup}; }
};

/// The indices of a list of places, arranged so that neighbours in it lie near each other.
std::vector<std::uint32_t> neighbourly_order(const Places& list, Surface surface);

}  // namespace knoll::terrain

// Small worlds with rivers, and ways to look at them.
#pragma once

#include "math/mercator.hpp"
#include "terrain/rivers.hpp"
#include "tests/terrain/sampling.hpp"
#include "tests/water/grounds.hpp"

namespace knoll::test {

/// With the fewest nodes that a sphere may have.
inline const Sampled& globe() {
  static const Sampled world(continents + drainage(R"("scale": 160000, "finest": 160)"), on_sphere);
  return world;
}

inline Heights field_at(const Sampled& world, const std::string& name, const Places& places,
                        const terrain::Call& call = {}) {
  return world.terrain().values(world.terrain().field(name), places, call);
}

/// A square grid around a point, whose footprint is its spacing unless another is given.
struct Square {
  Square(double centre_x, double centre_z, double spacing, int count, double detail = -1)
      : x(axis(centre_x - spacing * (count - 1) / 2, spacing, count)),
        z(axis(centre_z - spacing * (count - 1) / 2, spacing, count)),
        side(count),
        footprint(detail < 0 ? spacing : detail) {}

  Heights of(const Sampled& world, const std::string& name = "height",
             const terrain::Call& call = {}) const {
    return field_at(world, name, Places::grid(x, z, footprint), call);
  }

  std::vector<double> x;
  std::vector<double> z;
  int side;
  double footprint;
};

inline terrain::Downstream downstream(const Sampled& world, double x, double z,
                                      double footprint = 0) {
  return terrain::Rivers(world.terrain()).downstream(Places::points({&x, 1}, {&z, 1}, footprint));
}

}  // namespace knoll::test

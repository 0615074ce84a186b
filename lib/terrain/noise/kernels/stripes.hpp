// Stripes in a direction chosen at each point, for the erosion filter.
#pragma once

#include "terrain/noise/noise.hpp"

namespace knoll::terrain {

/// Each corner of the lattice lays a triangle wave, one to a cell, along the unit vector `across`,
/// moved along it by `shift_m`. Writes their blend as a cosine and a sine. Where the waves agree,
/// |cosine| + |sine| is 1; where they cancel it is less.
void sample_stripes(const Octave& lattice, const Points& points, const Directions& across,
                    const float* shift_m, float* cosine, float* sine);

}  // namespace knoll::terrain

// One octave of the erosion filter.
#pragma once

#include "terrain/noise.hpp"

namespace knoll::terrain {

struct GullyOctave {
  Octave lattice;
  float depth_m;  ///< half the height from a gully to a ridge
  float wavelength_m;
  float k[8];
};

/// What each octave hands to the next, for every point of a block.
struct GullyState {
  Directions uphill;  ///< the slope that steers the stripes
  float* room;        ///< 0 on the crests and creases so far, which finer gullies must not break
  float* last;        ///< the last octave's value, -1 to 1, kept where there is no room
};

/// Adds the octave, times `fade` at each point, to `out`.
void carve_gullies(const GullyOctave& octave, const Points& points, const float* fade,
                   const GullyState& state, const Field& out);

}  // namespace knoll::terrain

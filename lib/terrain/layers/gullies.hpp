// The erosion filter's octaves: each cuts stripes down the slope that those before it left.
#pragma once

#include "terrain/eval/each_point.hpp"
#include "terrain/noise/noise.hpp"

namespace knoll::terrain {

struct GullyOctave {
  Octave lattice;  ///< with one stripe to a cell
  float depth_m;   ///< half the height from a gully to a ridge
  float per_rise;  ///< one over the rise at which it reaches full depth
};

/// Rises from 0 and levels off at 1.
inline float ease_out(float t) { return lesser(t, 1) * (2 - lesser(t, 1)); }

/// The gullies of one block of points.
class Gullies {
 public:
  /// Takes over `slope`: three gradient arrays that hold the slope of the ground below.
  /// `wander_m` moves the stripes sideways.
  Gullies(Scratch& scratch, const Points& points, const Field& slope, const float* wander_m);

  /// Per metre, of the ground below.
  const float* rise() const { return rise_; }

  /// Adds the next octave to `out`. The gradient follows the flanks, and leaves out how they turn
  /// and fade.
  void carve(const GullyOctave& octave, const Weights& fade, const Field& out) const;

 private:
  void turn(float cosine, const float* sine) const;

  const Points& points_;
  const float* wander_m_;
  float* rise_;
  Directions across_;  ///< the level unit vector at right angles to the stripes
  float* room_;        ///< near 0 on the crests and creases so far, which must not be broken
  float* last_;        ///< the last octave's value, repeated where there is no room
};

}  // namespace knoll::terrain

// Octaves of one noise, summed. Those finer than the footprint fade to their mean.
#pragma once

#include <mutex>
#include <vector>

#include "terrain/eval/node.hpp"
#include "terrain/noise/noise.hpp"

namespace knoll::terrain {

/// `seed`, `frequency`, `amplitude` and `fractal`.
std::vector<params::Param> fractal_keys();

class Fractal {
 public:
  /// `settings` holds fractal_keys() and the type's own keys. The pattern will be shown `scale`
  /// times its size. With no `seed`, every octave lies at the origin, as in the engines.
  Fractal(const NoiseType& type, const params::Value& settings, int dims,
          std::optional<std::uint64_t> seed, double scale = 1);

  void sample(const Block& block, const Field& out) const;

  const Traits& traits() const { return traits_; }
  /// No value is further from 0 than this.
  double bound() const;

 private:
  enum class Kind : std::uint8_t { fbm, ridged, damped };

  struct Level {
    Octave octave;
    float amount;
    float size_m;  ///< of its features, for fading; 0 if they are always too fine
  };

  /// What an octave fades to: the mean of n, or of (1 - |n|)^2 in a ridged fractal.
  float mean() const;

  void sum_octaves(const Block& block, const Field& out) const;
  void add_plain(const Level& level, const Weights& fade, const Field& octave,
                 const Field& out) const;
  void add_ridged(const Level& level, const Weights& fade, const Field& octave,
                  const Field& feedback, const Field& out) const;
  void add_damped(const Level& level, const Weights& fade, const Field& octave, const Field& slope,
                  const Field& out) const;

  Noise noise_;
  int dims_;
  bool is_level_;  ///< its frequency is 0
  Kind kind_ = Kind::fbm;
  std::vector<Level> levels_;
  float amplitude_;
  float divisor_ = 1;
  float fine_detail_;
  float damping_;
  Traits traits_;
  mutable std::once_flag measured_;
  mutable float mean_ = 0;
};

}  // namespace knoll::terrain

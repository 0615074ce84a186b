// A world's temperature and rain. The broad pattern comes from charts, and the height of the place
// itself and a little noise give the detail.
#pragma once

#include <string>

#include "terrain/climate/chart.hpp"
#include "terrain/noise/noise.hpp"

namespace knoll::terrain {

/// Describes the `climate` section.
params::Param climate_key();

class Climate {
 public:
  /// `ground` is what the wind blows over, and was compiled from the context's `layers_below`.
  Climate(const params::Value& settings, Stack ground, const Context& context);

  /// Both read the ground at scale 0, and report no gradient.
  Node temperature_measure() const;
  Node rain_measure() const;

  /// The rain in millimetres a year and the temperature on ground of these heights, without the
  /// finest patches.
  void broad_weather(const Visit& visit, const Block& block, const float* heights, float* rain_mm,
                     float* warmth_c) const;
  /// Degrees for each metre of height.
  float lapse() const { return lapse_; }

  /// Of making the charts that an extent needs.
  double cost(const Extent& extent) const;

 private:
  /// One octave of the patches that vary the climate from place to place.
  struct Patches {
    Octave octave;
    float size_m;
    float amount;
  };

  std::shared_ptr<const Chart> chart(const Visit& visit, std::int64_t row,
                                     std::int64_t column) const;
  Climatics look_up(Scratch& scratch, const Visit& visit, const Block& block) const;
  void look_up_sphere(const Visit& visit, const Block& block, const Climatics& out) const;
  void look_up_plane(const Visit& visit, const Block& block, const Climatics& out) const;
  /// Noise of about -1 to 1, from the size of a cell down.
  const float* sum(Scratch& scratch, const Block& block, std::span<const Patches> patches) const;
  std::vector<Patches> patches_for(int part, int octaves) const;
  void broad_rain(const Climatics& chart, const float* heights, const Field& out) const;
  Traits traits(int octaves) const;

  Stack ground_;
  Weather weather_;
  float lapse_;  ///< degrees a metre
  std::string key_;
  Noise perlin_;
  std::vector<Patches> warm_patches_;
  std::vector<Patches> wet_patches_;
};

}  // namespace knoll::terrain

// What lies below a drainage layer, read at the nodes of its network.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "terrain/eval/stack.hpp"
#include "terrain/masks/mask_list.hpp"
#include "terrain/water/vec.hpp"

namespace knoll::terrain {

class DrawnRivers;

/// How rain and rock vary from place to place.
struct Conditions {
  float rain_mm;
  MaskList rain_mask;
  MaskList rock_mask;
  MaskList plateau_mask;
  const Climate* climate;  ///< gives the rain in place of `rain_mm`, unless it is null
  const DrawnRivers* drawn_rivers = nullptr;

  std::array<const MaskList*, 3> masks() const { return {&rain_mask, &rock_mask, &plateau_mask}; }
};

/// Takes a share off the ground's height above its lowest parts. Valleys and ridges are then laid
/// out so that they average to the result.
struct Lowering {
  float base_m;
  float share;

  float operator()(float height) const { return height - share * greater(height - base_m, 0); }
};

/// What lies at one place.
struct Setting {
  /// The rain that feeds a river from this height. Hardly any snow melts at a mean of -8 degrees,
  /// and all of it does at -2.
  float thawed_mm(float height) const {
    return rain_mm * between((warmth_c - lapse * (height - ground) + 8) * (1.0F / 6), 0.01F, 1);
  }

  float ground;
  float rain_mm;   ///< in a year
  float warmth_c;  ///< on the ground
  float lapse;     ///< degrees for each metre above it
  float rock;      ///< from -1 for soft to 1 for hard, or 0 where no mask says
  float plateau;   ///< from 0 for ridges to 1 for level tops
};

class Bedrock {
 public:
  Bedrock(const Below& below, int dims, const Conditions& conditions, Lowering lowering)
      : below_(below), dims_(dims), conditions_(conditions), lowering_(lowering) {}

  const Visit& visit() const { return below_.visit; }
  /// Null if there are none.
  const DrawnRivers* drawn_rivers() const { return conditions_.drawn_rivers; }
  const Lowering& lowering() const { return lowering_; }

  /// The mean ground, with no detail narrower than `cell_m`.
  std::vector<float> heights(std::span<const Vec> points, double cell_m) const;
  /// The same, with all else that a new node needs to know.
  std::vector<Setting> settings(std::span<const Vec> points, double cell_m) const;

 private:
  void measure_rain(const Ground& ground, const float* heights, const Field& out,
                    float* warmth_c) const;

  Below below_;
  int dims_;
  const Conditions& conditions_;
  Lowering lowering_;
};

}  // namespace knoll::terrain

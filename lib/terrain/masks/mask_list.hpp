// Masks joined into one weight, 0 to 1, for layers, materials and objects.
#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "terrain/eval/source.hpp"

namespace knoll::terrain {

/// Measures of the ground, then noises.
const std::vector<SourceType>& mask_types();

/// Describes a list of masks, under the key "mask".
params::Param mask_list();

/// The aspect of level ground, which is outside every span.
inline constexpr float no_bearing = 4e9F;

/// Lets several lists that need no gradients take an equal measure once for each block.
class SharedMeasures {
 public:
  struct Slot {
    Field field;
    bool is_filled;
    std::pair<float, float> extent;
  };

  /// The same number for an equal key.
  std::size_t slot_for(const std::string& key);
  std::size_t size() const { return keys_.size(); }
  Slot* empty_slots(Scratch& scratch, std::size_t count) const;

 private:
  std::vector<std::string> keys_;
};

class MaskList {
 public:
  MaskList(const params::Value& list, const Context& context, SharedMeasures* shared = nullptr);

  bool empty() const { return masks_.empty(); }
  const Traits& traits() const { return traits_; }

  /// Writes the weight, and returns false if it is 0 throughout the block.
  bool weigh(const Ground& ground, const Field& out) const;

  struct Weighed {
    float least;
    float most;
    bool is_level;  ///< the weight was found to be one number, and was not written
  };

  /// `slots` come from the SharedMeasures that the list was made with.
  Weighed weigh_unless_level(const Ground& ground, const Field& out,
                             SharedMeasures::Slot* slots = nullptr) const;

 private:
  enum class Combine : std::uint8_t { multiply, add, subtract, min, max };

  struct Mask {
    Node measure;
    float min;
    float max;
    float falloff;
    float strength;
    bool inverts;
    bool is_bearing;
    Combine combine;
    std::size_t slot = 0;
    float middle = 0;            ///< of a span of bearings
    bool is_own_weight = false;  ///< the measure is the weight, with no ramp

    /// Gives the weight if it is the same throughout the block, and otherwise writes it.
    std::optional<float> weigh(const Ground& ground, const Field& out,
                               SharedMeasures::Slot* slots) const;
    /// The weight of every measure from `least` to `most`, if they all lie off the ramps' slopes.
    std::optional<float> level_weight(float least, float most) const;
    /// Turns the measure into a weight. `out` holds the measure's gradient, and may hold `values`.
    void ramp(const float* values, const Field& out) const;
  };

  static void join(Combine combine, const Field& out, const Field& next);

  std::vector<Mask> masks_;
  Traits traits_;
};

}  // namespace knoll::terrain

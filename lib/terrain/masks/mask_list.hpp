// Masks joined into one weight, 0 to 1, for layers, materials and objects.
#pragma once

#include <vector>

#include "terrain/node.hpp"

namespace knoll::terrain {

class MaskList {
 public:
  MaskList(const params::Value& list, const Context& context);

  bool empty() const { return masks_.empty(); }
  const Traits& traits() const { return traits_; }

  /// Writes the weight, and returns false if it is 0 throughout the block.
  bool weigh(const Ground& ground, const Field& out) const;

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
    float middle = 0;  ///< of a span of bearings

    /// Turns the measure into a weight, in place.
    void ramp(const Field& field) const;
  };

  static void join(Combine combine, const Field& out, const Field& next);

  std::vector<Mask> masks_;
  Traits traits_;
};

}  // namespace knoll::terrain

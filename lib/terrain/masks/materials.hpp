// Paints the finished ground: later materials cover earlier ones where their masks say.
#pragma once

#include <vector>

#include "terrain/masks/mask_list.hpp"
#include "terrain/terrain.hpp"

namespace knoll::terrain {

params::Param material_list();

class Painter {
 public:
  /// Arrays for one block. The index is a whole number; colours run from 0 to 255.
  struct Paint {
    float* index;
    std::array<float*, 3> color;
  };

  Painter(const params::Value& list, const Context& context);

  const std::vector<Material>& materials() const { return materials_; }
  const Traits& traits() const { return traits_; }

  Paint paint(Scratch& scratch, const Ground& ground) const;

 private:
  struct Coat {
    MaskList masks;
    float contrast;
  };

  std::vector<Material> materials_;
  SharedMeasures measures_;
  std::vector<Coat> coats_;
  Traits traits_;
};

}  // namespace knoll::terrain

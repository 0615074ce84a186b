#include "terrain/eval/mix.hpp"

#include "terrain/eval/each_point.hpp"

namespace knoll::terrain {
namespace {

/// A blend's result, and its derivatives with respect to the ground below and to the layer.
struct Blended {
  float value;
  float by_below;
  float by_layer;
};

/// With `Adds`, the blend gives the change rather than the result, which rounds less.
template <bool Adds, class Blend>
void mix_with(Blend blend, const Field& below, const Field& layer, const Field& mask,
              float opacity) {
  const auto blended = [=](std::size_t i) { return blend(below.value[i], layer.value[i]); };
  Weights{1, mask.value}.apply([&](auto masked) {
    const auto weight = [=](std::size_t i) { return opacity * masked(i); };
    const auto kept = [=](std::size_t i) { return Adds ? 1 : 1 - weight(i); };
    for (int axis = 0; axis < below.axes; ++axis) {
      float* gradient = below.gradient[axis];
      const float* of_layer = layer.gradient[axis];
      // With no mask, any finite array will do, since it is multiplied by 0.
      const float* of_mask = mask.value != nullptr ? mask.gradient[axis] : below.value;
      const float mask_share = mask.value != nullptr ? opacity : 0;
      each_point(below.count, [=](std::size_t i) {
        const Blended at = blended(i);
        const float own = at.by_below * gradient[i] + at.by_layer * limit_gradient(of_layer[i]);
        const float change = Adds ? at.value : at.value - below.value[i];
        gradient[i] = limit_gradient(kept(i) * gradient[i] + weight(i) * own +
                                     mask_share * of_mask[i] * change);
      });
    }
    each_point(below.count, [=](std::size_t i) {
      below.value[i] = limit_value(kept(i) * below.value[i] + weight(i) * blended(i).value);
    });
  });
}

}  // namespace

void mix(Mix how, const Field& below, const Field& layer, const Field& mask, float opacity) {
  const auto either = [](bool takes_layer, float old, float fresh) {
    return Blended{takes_layer ? fresh : old, takes_layer ? 0.0F : 1.0F, takes_layer ? 1.0F : 0.0F};
  };
  const auto by = [&](auto blend) { mix_with<false>(blend, below, layer, mask, opacity); };
  switch (how) {
    case Mix::add:
    case Mix::subtract:
      return mix_with<true>(
          [](float, float fresh) {
            return Blended{fresh, 0, 1};
          },
          below, layer, mask, how == Mix::add ? opacity : -opacity);
    case Mix::multiply:
      return by([](float old, float fresh) { return Blended{old * fresh, fresh, old}; });
    case Mix::min:
      return by([=](float old, float fresh) { return either(fresh < old, old, fresh); });
    case Mix::max:
      return by([=](float old, float fresh) { return either(fresh > old, old, fresh); });
    case Mix::replace:
      return by([](float, float fresh) { return Blended{fresh, 0, 1}; });
  }
}

}  // namespace knoll::terrain

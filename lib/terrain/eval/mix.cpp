#include "terrain/eval/mix.hpp"

#include <type_traits>

#include "terrain/eval/each_point.hpp"

namespace knoll::terrain {
namespace {

/// A blend's result, and its derivatives with respect to the ground below and to the layer.
struct Blended {
  float value;
  float by_below;
  float by_layer;
};

/// The blend of `add`, `subtract` and `replace`, whose derivatives are 0 and 1.
struct LayerAlone {
  Blended operator()(float /*old*/, float fresh) const { return {fresh, 0, 1}; }
};

/// With `Adds`, the blend gives the change rather than the result, which rounds less.
template <bool Adds, bool HasMask, class Blend>
void mix_masked(Blend blend, const Field& below, const Field& layer, const Field& mask,
                float opacity) {
  const auto blended = [=, old = below.value, fresh = layer.value](std::size_t i) {
    return blend(old[i], fresh[i]);
  };
  const auto weight = [=, masked = mask.value](std::size_t i) {
    return HasMask ? opacity * masked[i] : opacity;
  };
  const auto kept = [=](std::size_t i) { return Adds ? 1 : 1 - weight(i); };
  for (int axis = 0; axis < below.axes; ++axis) {
    each_point(below.count,
               [=, old = below.value, gradient = below.gradient[axis],
                of_layer = layer.gradient[axis], of_mask = mask.gradient[axis]](std::size_t i) {
                 const Blended at = blended(i);
                 float own = limit_gradient(of_layer[i]);
                 if constexpr (!std::is_same_v<Blend, LayerAlone>) {
                   own = at.by_below * gradient[i] + at.by_layer * own;
                 }
                 float sum = kept(i) * gradient[i] + weight(i) * own;
                 if constexpr (HasMask)
                   sum += opacity * of_mask[i] * (Adds ? at.value : at.value - old[i]);
                 gradient[i] = limit_gradient(sum);
               });
  }
  each_point(below.count, [=, value = below.value](std::size_t i) {
    value[i] = limit_value(kept(i) * value[i] + weight(i) * blended(i).value);
  });
}

template <bool Adds, class Blend>
void mix_with(Blend blend, const Field& below, const Field& layer, const Field& mask,
              float opacity) {
  if (mask.value != nullptr) return mix_masked<Adds, true>(blend, below, layer, mask, opacity);
  mix_masked<Adds, false>(blend, below, layer, mask, opacity);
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
      return mix_with<true>(LayerAlone{}, below, layer, mask, how == Mix::add ? opacity : -opacity);
    case Mix::multiply:
      return by([](float old, float fresh) { return Blended{old * fresh, fresh, old}; });
    case Mix::min:
      return by([=](float old, float fresh) { return either(fresh < old, old, fresh); });
    case Mix::max:
      return by([=](float old, float fresh) { return either(fresh > old, old, fresh); });
    case Mix::replace:
      return by(LayerAlone{});
  }
}

}  // namespace knoll::terrain

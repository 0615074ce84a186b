#include "terrain/eval/arithmetic.hpp"

#include <algorithm>
#include <cmath>

#include "terrain/eval/each_point.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "terrain/eval/arithmetic.cpp"
#include <hwy/foreach_target.h>

#include "terrain/eval/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace knoll::terrain::HWY_NAMESPACE {

std::pair<float, float> find_extent(const float* values, std::size_t count) {
  F least = load(values);
  F most = least;
  for (std::size_t i = lanes; i < count; i += lanes) {
    least = Min(least, load(values + i));
    most = Max(most, load(values + i));
  }
  return {GetLane(MinOfLanes(floats, least)), GetLane(MaxOfLanes(floats, most))};
}

void find_angles(const float* y, const float* x, std::size_t count, float* out) {
  // Three short loops overlap their iterations better than one long one.
  Scratch scratch;
  float* part = scratch.array(count);
  for (std::size_t i = 0; i < count; i += lanes) {
    store(lesser_tangent(load(y + i), load(x + i)), part + i);
  }
  for (std::size_t i = 0; i < count; i += lanes) store(turns_of_tangent(load(part + i)), part + i);
  for (std::size_t i = 0; i < count; i += lanes) {
    store(in_octant(load(part + i), load(y + i), load(x + i)) * 360, out + i);
  }
}

}  // namespace knoll::terrain::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace knoll::terrain {

HWY_EXPORT(find_extent);
HWY_EXPORT(find_angles);

void fill(const Field& out, float value) {
  each_point(out.count, [value, to = out.value](std::size_t i) { to[i] = value; });
  for (int axis = 0; axis < out.axes; ++axis) std::fill_n(out.gradient[axis], out.count, 0.0F);
}

void copy(const Field& from, const Field& out) {
  std::copy_n(from.value, out.count, out.value);
  for (int axis = 0; axis < out.axes; ++axis) {
    std::copy_n(from.gradient[axis], out.count, out.gradient[axis]);
  }
}

void add_scaled(const Field& out, const Field& term, float amount) {
  const auto add = [&](float* sum, const float* more) {
    each_point(out.count, [=](std::size_t i) { sum[i] += amount * more[i]; });
  };
  add(out.value, term.value);
  for (int axis = 0; axis < out.axes; ++axis) add(out.gradient[axis], term.gradient[axis]);
}

void multiply(const Field& out, const Field& factor) {
  for (int axis = 0; axis < out.axes; ++axis) {
    each_point(out.count, [=](std::size_t i) {
      out.gradient[axis][i] = limit_gradient(out.gradient[axis][i] * factor.value[i] +
                                             out.value[i] * factor.gradient[axis][i]);
    });
  }
  each_point(out.count, [=](std::size_t i) { out.value[i] *= factor.value[i]; });
}

void scale_gradient(const Field& out, const float* factor) {
  for (int axis = 0; axis < out.axes; ++axis) {
    each_point(out.count, [factor, gradient = out.gradient[axis]](std::size_t i) {
      gradient[i] = limit_gradient(gradient[i] * factor[i]);
    });
  }
}

void scale(const Field& out, const Weights& weights) {
  if (weights.each == nullptr && weights.all == 1) return;
  weights.apply([&](auto weight) {
    for (int axis = -1; axis < out.axes; ++axis) {
      each_point(out.count, [=, values = axis < 0 ? out.value : out.gradient[axis]](std::size_t i) {
        values[i] *= weight(i);
      });
    }
  });
}

void pull_back(const Field& out, std::span<const Field> shift) {
  Scratch scratch;
  const Field at_shifted = scratch.field_like(out);
  if (out.axes > 0) copy(out, at_shifted);
  for (int axis = 0; axis < out.axes; ++axis) {
    for (int along = 0; along < out.axes; ++along) {
      float* gradient = out.gradient[axis];
      const float* outer = at_shifted.gradient[along];
      const float* inner = shift[along].gradient[axis];
      each_point(out.count, [=](std::size_t i) {
        gradient[i] = limit_gradient(gradient[i] + outer[i] * inner[i]);
      });
    }
  }
}

std::pair<float, float> extent(const float* values, std::size_t count) {
  return HWY_DYNAMIC_DISPATCH(find_extent)(values, count);
}

void angles_degrees(const float* y, const float* x, std::size_t count, float* out) {
  HWY_DYNAMIC_DISPATCH(find_angles)(y, x, count, out);
}

}  // namespace knoll::terrain
#endif

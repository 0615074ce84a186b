// Whole-field arithmetic. Each function acts on as many gradient axes as `out` has.
#pragma once

#include <span>
#include <utility>

#include "terrain/eval/each_point.hpp"
#include "terrain/eval/scratch.hpp"

namespace knoll::terrain {

void fill(const Field& out, float value);
void copy(const Field& from, const Field& out);

/// out += amount * term.
void add_scaled(const Field& out, const Field& term, float amount);

/// out *= factor, by the product rule.
void multiply(const Field& out, const Field& factor);

/// Multiplies each value and its gradient by a weight that is taken to have no gradient.
void scale(const Field& out, const Weights& weights);

/// Multiplies the gradient by factor[i].
void scale_gradient(const Field& out, const float* factor);

/// Turns the gradient of f at p + shift(p) into the gradient with respect to p.
void pull_back(const Field& out, std::span<const Field> shift);

/// The least and the greatest of a block's values.
std::pair<float, float> extent(const float* values, std::size_t count);

inline bool is_zero(const Field& field) {
  return extent(field.value, field.count) == std::pair{0.0F, 0.0F};
}

/// The angle of (x, y) in degrees, -180 to 180, within 0.0002.
void angles_degrees(const float* y, const float* x, std::size_t count, float* out);

}  // namespace knoll::terrain

// Working arrays for one block of points, taken from a per-thread stack.
#pragma once

#include <array>
#include <cstddef>
#include <utility>

namespace knoll::terrain {

/// Every array's length is a multiple of this, the widest vector's count of floats.
inline constexpr std::size_t lane_group = 16;

constexpr std::size_t padded(std::size_t count) {
  return (count + lane_group - 1) / lane_group * lane_group;
}

/// A value at each point of a block, with its derivative along the first `axes` axes.
struct Field {
  std::size_t count = 0;
  int axes = 0;  ///< 0 where nobody wants the gradient
  float* value = nullptr;
  std::array<float*, 3> gradient = {};

  Field without_gradient() const { return {count, 0, value}; }

  /// A view of some whole groups of lanes.
  Field part(std::size_t first, std::size_t size) const {
    Field view{size, axes, value + first};
    for (int axis = 0; axis < axes; ++axis) view.gradient[axis] = gradient[axis] + first;
    return view;
  }
};

/// Arrays are uninitialised, aligned for any vector, and live as long as the Scratch. They may
/// be of any size. Only a thread's newest Scratch may hand them out.
class Scratch {
 public:
  Scratch() = default;
  ~Scratch() { cursor_ = start_; }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  template <class T = float>
  T* array(std::size_t count) {
    return static_cast<T*>(take(padded(count) * sizeof(T)));  // NOLINT(bugprone-sizeof-expression)
  }

  Field field(std::size_t count, int axes) {
    Field field{count, axes, array(count)};
    for (int axis = 0; axis < axes; ++axis) field.gradient[axis] = array(count);
    return field;
  }
  Field field_like(const Field& other) { return field(other.count, other.axes); }

 private:
  static constexpr std::size_t line_bytes = 64;

  struct Cursor {
    std::byte* next;
    std::size_t room;   ///< bytes left in this page
    std::size_t pages;  ///< in use
  };

  static void* take(std::size_t bytes) {
    // The spare line keeps equal-sized arrays from falling on the same cache sets.
    bytes = (bytes / line_bytes + 1) * line_bytes;
    if (bytes > cursor_.room) turn_page(bytes);
    cursor_.room -= bytes;
    return std::exchange(cursor_.next, cursor_.next + bytes);
  }

  /// Moves on to a page with room for `bytes`.
  static void turn_page(std::size_t bytes);

  static constinit inline thread_local Cursor cursor_ = {};
  Cursor start_ = cursor_;
};

}  // namespace knoll::terrain

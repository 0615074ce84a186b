// Cuts the places asked for into blocks, and puts them on the world's surface.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "math/elementary.hpp"
#include "terrain/eval/block.hpp"
#include "terrain/eval/places.hpp"

namespace knoll::terrain {

/// Which places a block stands for.
struct Patch {
  std::size_t first;    ///< index of its first place
  std::size_t columns;  ///< without padding
  std::size_t rows;
  std::size_t stride;                    ///< between rows of places
  std::size_t width;                     ///< between rows of the block
  const std::uint32_t* order = nullptr;  ///< for a list that was rearranged: each place's own index

  /// Calls copy(from, to, count) for each row, with indices into the block and into the places.
  template <class Copy>
  void each_row(const Copy& copy) const {
    if (order != nullptr) {
      for (std::size_t i = 0; i < columns; ++i) copy(i, order[first + i], 1);
      return;
    }
    for (std::size_t row = 0; row < rows; ++row) {
      copy(row * width, first + row * stride, columns);
    }
  }
};

using PatchVisitor = std::function<void(const Block&, const Patch&)>;

/// Any thread may visit any patch. The places' coordinates must outlive it.
class Patches {
 public:
  enum class Cut : std::uint8_t {
    small,
    large,        ///< a grid on the plane is cut into patches that suit the grid shortcut
    neighbourly,  ///< a list has neighbours put in one block, so that they can share regions
  };

  struct Size {
    std::size_t columns;
    std::size_t rows;
  };

  Patches(const Places& places, Surface surface, Cut cut);
  Patches(const Patches&) = delete;

  std::size_t count() const { return count_; }
  /// A grid's patches are numbered row by row.
  void visit(std::size_t index, const PatchVisitor& visitor) const;

 private:
  /// A circle of latitude.
  struct Parallel {
    double radius_m;
    double north_m;
    float sharpness;
  };

  /// Replaces the places' coordinates.
  void hold(std::vector<double> east, std::vector<double> south);
  void on_plane(const Patch& patch, std::size_t column, std::size_t row,
                const PatchVisitor& visitor) const;
  void on_sphere(const Patch& patch, std::size_t column, std::size_t row,
                 const PatchVisitor& visitor) const;

  Places places_;
  bool is_sphere_;
  Size size_;
  std::size_t across_;
  std::size_t count_;
  std::vector<std::uint32_t> order_;
  std::vector<double> east_;
  std::vector<double> south_;
  std::vector<math::SinCos> meridians_;
  std::vector<Parallel> parallels_;
};

/// Visits every patch in order, on this thread. `large` is Patches::Cut::large.
void each_patch(const Places& places, Surface surface, bool large, const PatchVisitor& visit);

}  // namespace knoll::terrain

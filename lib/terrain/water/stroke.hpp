// Reaches as the painting kernels take them, and the choice of those that touch some points.
#pragma once

#include <array>
#include <bit>
#include <span>
#include <vector>

#include "terrain/water/brush.hpp"

namespace knoll::terrain {

/// The line between a reach's ends. Flank and Channel add what is painted along it.
struct Line {
  /// A value that varies evenly along the reach.
  struct Run {
    float head;
    float change;
  };

  explicit Line(const Reach& reach)
      : from(reach.from),
        along(floats_of(reach.along)),
        side(floats_of(reach.side)),
        length_m(reach.length_m),
        per_metre(1 / length_m),
        head_curve_m(between(reach.head.heading, -sharpest_heading, sharpest_heading) * length_m),
        foot_curve_m(between(reach.foot.heading, -sharpest_heading, sharpest_heading) * length_m) {}

  Vec from;
  Floats along;
  Floats side;
  float length_m;
  float per_metre;
  float head_curve_m;  ///< its heading there, times its length
  float foot_curve_m;
};

/// A line, with its start measured from the origin of a cluster.
struct Stroke {
  Floats from;
  float reach_m;  ///< it has no effect further from the line than this
  const Line* line;
};

/// A ball around all that each of some lines can touch.
class LineBounds {
 public:
  void reserve(std::size_t lines) { groups_.reserve(padded(lines) / lane_group); }
  void add(const Reach& reach, float reach_m);

  /// The indices of those from `first` up to `end` that meet `ball`, in order. Whole groups are
  /// tested, so up to lane_group - 1 indices beyond either end may be given too.
  std::span<const std::uint32_t> meeting(Scratch& scratch, const Ball& ball, std::size_t first,
                                         std::size_t end) const;

  std::size_t bytes() const { return groups_.capacity() * sizeof(Group); }

  struct Group {
    std::array<std::array<float, lane_group>, 3> centre;
    std::array<float, lane_group> radius_m;
  };

 private:
  Vec origin_;
  std::vector<Group> groups_;
  std::size_t count_ = 0;
};

/// Which strokes may touch each brush of a cluster.
class Picks {
 public:
  static constexpr std::size_t word_bits = 32;

  Picks(Scratch& scratch, std::span<const Stroke> strokes, const Cluster& cluster);

  std::size_t most() const { return strokes_.size(); }

  /// They are in their order, and valid until the next call.
  std::span<const Stroke* const> of(const Brush& brush) const {
    const Stroke** next = chosen_;
    const std::uint32_t* word = words_ + brush.first / lane_group;
    for (std::size_t first = 0; first < strokes_.size(); first += word_bits, word += stride_) {
      for (std::uint32_t bits = *word; bits != 0; bits &= bits - 1) {
        *next++ = &strokes_[first + std::countr_zero(bits)];
      }
    }
    return {chosen_, next};
  }

 private:
  std::span<const Stroke> strokes_;
  std::size_t stride_;
  std::uint32_t* words_;  ///< for each 32 strokes, a word for each brush
  const Stroke** chosen_;
};

}  // namespace knoll::terrain

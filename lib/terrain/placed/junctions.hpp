// Makes roads that were graded one by one meet at the same height.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace knoll::terrain {

/// Two stations whose heights may differ by no more than `rise`.
struct Tie {
  std::size_t a;
  std::size_t b;
  double rise;
};

/// Heights that keep every tie and are nowhere below `floor`. Where a tie was broken, its two sides
/// each give way by half, and ramp back to the heights that they had.
std::vector<double> reconciled(std::vector<double> heights, std::span<const double> floor,
                               std::span<const Tie> ties);

}  // namespace knoll::terrain

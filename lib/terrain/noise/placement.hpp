// Offset, anchor, rotation and scale: where a pattern lies on the ground.
#pragma once

#include <vector>

#include "params/value.hpp"
#include "terrain/eval/globe.hpp"
#include "terrain/eval/points.hpp"

namespace knoll::terrain {

std::vector<params::Param> placement_keys();

/// Maps a point to matrix * (point - before) + after, where the pattern is read.
class Placement {
 public:
  using Matrix = std::array<Triple, 3>;

  Placement(const params::Value& settings, int dims);

  bool is_identity() const { return is_identity_; }
  bool keeps_grids() const { return keeps_grids_; }

  Points apply(Scratch& scratch, const Points& points) const;

  /// Turns a gradient in the pattern into the gradient on the ground.
  void pull_back(const Field& out) const;

 private:
  Matrix matrix_ = {};
  Triple before_ = {};
  Triple after_ = {};
  bool is_identity_;
  bool keeps_grids_;
};

}  // namespace knoll::terrain

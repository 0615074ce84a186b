// Steps applied in order to a ground of height 0. Evaluation pulls from the top: each step has the
// ground below it read in the ways it declared, at most once for each footprint.
#pragma once

#include <vector>

#include "terrain/eval/node.hpp"

namespace knoll::terrain {

class Stack {
 public:
  /// A step finds the ground below already in `out` if it reads at scale 0, and changes it in
  /// place. With a `level_m` above 0 it acts on the ground at that footprint instead, and the
  /// finer detail is put back.
  void push(Node step, double level_m = 0);

  std::size_t size() const { return steps_.size(); }

  /// Of all the steps together, with every repeated reading counted in the cost.
  const Traits& traits() const { return traits_at(size()); }

  /// The cost of running something with these traits on top, the ground included.
  double cost_with(const Traits& reader) const;

  /// Evaluates the first `depth` steps.
  void sample(std::size_t depth, const Block& block, const Field& out) const;

  /// A read at `scale_m` gives what a read at the returned scale does, which is 0 where possible.
  double effective_scale(std::size_t depth, double scale_m) const;

 private:
  struct Step {
    Node node;
    double level_m;
    Traits so_far;
  };

  const Traits& traits_at(std::size_t depth) const;
  void sample_at_level(std::size_t depth, const Block& block, const Field& out) const;

  std::vector<Step> steps_;
};

/// The first `depth` steps of a stack, read over one block.
class Ground {
 public:
  /// Makes the reads. One at scale 0 goes into `own`; arrays for the others come from `scratch`.
  Ground(Scratch& scratch, const Stack& stack, std::size_t depth, const Block& block,
         const std::vector<Read>& reads, const Field& own);

  const Block& block() const { return block_; }

  /// A read that was declared.
  const Field& at(double scale_m = 0) const;

  /// The same ground somewhere else.
  void sample(const Block& elsewhere, const Field& out) const {
    stack_.sample(depth_, elsewhere, out);
  }

 private:
  double effective_scale(double scale_m) const;

  const Stack& stack_;
  std::size_t depth_;
  const Block& block_;
  Field own_;
  std::vector<std::pair<double, Field>> coarser_;
};

}  // namespace knoll::terrain

// Steps applied in order to a ground of height 0. Evaluation pulls from the top: each step has the
// ground below it read in the ways it declared, at most once for each footprint.
#pragma once

#include <vector>

#include "terrain/eval/node.hpp"
#include "terrain/eval/visit.hpp"
#include "terrain/eval/waters.hpp"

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

  /// Traits::cost of running something with these traits on top, the ground included.
  double cost_with(const Traits& reader) const;

  /// The work at one sample of running `reader` on the first `depth` steps, those included.
  double effort_with(std::size_t depth, const Traits& reader, const Sampling& how) const;
  /// The same for every sample of an extent.
  double sampling_cost(std::size_t depth, const Traits& reader, const Extent& extent) const;

  /// What the first `depth` steps must make before an extent can be sampled, with nothing at hand.
  /// It leaves out what is done once for all extents, which is in traits().effort.once.
  double setup_cost(std::size_t depth, Extent extent) const;

  /// Evaluates the first `depth` steps. `waters` are written only if has_rivers(depth).
  void sample(const Visit& visit, std::size_t depth, const Block& block, const Field& out,
              const Waters& waters = {}) const;

  bool has_rivers(std::size_t depth) const { return depth > 0 && steps_[depth - 1].has_rivers; }
  const Node& step(std::size_t index) const { return steps_[index].node; }

  /// Changes levels of water as step `index` would.
  void carry(const Visit& visit, std::size_t index, const Block& block, float* levels) const;

  /// A read at `scale_m` gives what a read at the returned scale does, which is 0 where possible.
  double effective_scale(std::size_t depth, double scale_m) const;

 private:
  struct Step {
    Node node;
    double level_m;
    Traits so_far;
    bool has_rivers;
  };

  class Passes;

  const Traits& traits_at(std::size_t depth) const;
  double cold_cost(std::size_t depth, const Extent& extent) const;
  void count_reads(std::size_t depth, const Traits& reader, const Sampling& how, double times,
                   Passes& below) const;
  void sample_at_level(const Visit& visit, std::size_t depth, const Block& block, const Field& out,
                       const Waters& waters) const;

  std::vector<Step> steps_;
};

/// The first `depth` steps of a stack, to be read anywhere during one visit.
struct Below {
  const Stack& stack;
  std::size_t depth;
  const Visit& visit;

  void sample(const Block& block, const Field& out, const Waters& waters = {}) const {
    stack.sample(visit, depth, block, out, waters);
  }
};

/// The first `depth` steps of a stack, read over one block.
class Ground {
 public:
  /// Makes the reads that `reader` declares. One at scale 0 goes into `own`, and into `wanted` if
  /// the caller wants the waters. Arrays for the rest come from `scratch`.
  Ground(Scratch& scratch, const Below& below, const Block& block, const Traits& reader,
         const Field& own, const Waters& wanted = {});

  /// Takes `heights` to be the read at scale 0.
  Ground(const Below& below, const Block& block, const Field& heights)
      : below_(below), block_(block), own_(heights), has_own_(true) {}

  const Block& block() const { return block_; }
  const Below& below() const { return below_; }

  /// Both throw std::logic_error for a read that was not declared.
  const Field& at(double scale_m = 0) const;
  const Field& with_gradient(double scale_m) const;

  /// Empty if there are no rivers, or if neither this step nor one above it wants them.
  const Waters& waters() const { return waters_; }

  /// The same ground somewhere else.
  void sample(const Block& elsewhere, const Field& out, const Waters& waters = {}) const {
    below_.sample(elsewhere, out, waters);
  }

 private:
  double effective_scale(double scale_m) const;

  Below below_;
  const Block& block_;
  Field own_;
  bool has_own_ = false;
  Waters waters_;
  std::vector<std::pair<double, Field>> coarser_;
};

}  // namespace knoll::terrain

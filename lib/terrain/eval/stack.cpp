#include "terrain/eval/stack.hpp"

#include <algorithm>
#include <set>

#include "terrain/eval/arithmetic.hpp"

namespace knoll::terrain {

void Stack::push(Node step, double level_m) {
  Traits so_far = traits();
  so_far.include(step.traits);
  so_far.reads.clear();
  so_far.resamples = 0;
  so_far.cost = cost_with(step.traits) + (level_m > 0 ? 2 * traits().cost : 0);
  steps_.push_back({std::move(step), level_m, std::move(so_far)});
}

const Traits& Stack::traits_at(std::size_t depth) const {
  static const Traits flat;
  return depth == 0 ? flat : steps_[depth - 1].so_far;
}

double Stack::effective_scale(std::size_t depth, double scale_m) const {
  // The margin covers rounding in the fades.
  return scale_m < 0.999 * traits_at(depth).whole_at_m ? 0 : scale_m;
}

double Stack::cost_with(const Traits& reader) const {
  std::set<double> scales;
  for (const Read& read : reader.reads) scales.insert(effective_scale(size(), read.scale_m));
  return reader.cost + traits().cost * static_cast<double>(scales.size() + reader.resamples);
}

void Stack::sample(std::size_t depth, const Block& block, const Field& out) const {
  if (depth == 0) return fill(out, 0);
  const Step& step = steps_[depth - 1];
  if (step.level_m > 0) {
    return sample_at_level(depth, block, out);
  }
  Scratch scratch;
  step.node.run(Ground(scratch, *this, depth - 1, block, step.node.traits.reads, out), out);
}

void Stack::sample_at_level(std::size_t depth, const Block& block, const Field& out) const {
  const Step& step = steps_[depth - 1];
  const Block coarse = block.coarsened(step.level_m);
  Scratch scratch;
  const Field before = scratch.field_like(out);
  const Field change = scratch.field_like(out);
  std::vector<Read> reads = step.node.traits.reads;
  reads.emplace_back();
  const Ground ground(scratch, *this, depth - 1, coarse, reads, change);
  copy(change, before);
  step.node.run(ground, change);
  add_scaled(change, before, -1);
  if (block.detail.most > coarse.detail.most && effective_scale(depth - 1, step.level_m) > 0) {
    sample(depth - 1, block, out);
  } else {
    copy(before, out);
  }
  add_scaled(out, change, 1);
}

Ground::Ground(Scratch& scratch, const Stack& stack, std::size_t depth, const Block& block,
               const std::vector<Read>& reads, const Field& own)
    : stack_(stack), depth_(depth), block_(block), own_(own) {
  for (auto read = reads.begin(); read != reads.end(); ++read) {
    const double scale_m = effective_scale(read->scale_m);
    const auto is_same = [&](const Read& other) {
      return effective_scale(other.scale_m) == scale_m;
    };
    if (std::any_of(reads.begin(), read, is_same)) continue;
    const bool needs_gradient = std::any_of(read, reads.end(), [&](const Read& other) {
      return other.needs_gradient && is_same(other);
    });
    const int axes = needs_gradient ? block.dims() : 0;
    if (scale_m > 0) {
      coarser_.emplace_back(scale_m, scratch.field(block.count(), axes));
      sample(block.coarsened(scale_m), coarser_.back().second);
      continue;
    }
    for (; own_.axes < axes; ++own_.axes) own_.gradient[own_.axes] = scratch.array(block.count());
    sample(block, own_);
  }
}

double Ground::effective_scale(double scale_m) const {
  if (scale_m == 0 || block_.detail.most <= sharpness_of(scale_m)) return 0;
  return stack_.effective_scale(depth_, scale_m);
}

const Field& Ground::at(double scale_m) const {
  scale_m = effective_scale(scale_m);
  for (const auto& [scale, field] : coarser_) {
    if (scale == scale_m) return field;
  }
  return own_;
}

}  // namespace knoll::terrain

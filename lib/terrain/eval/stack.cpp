#include "terrain/eval/stack.hpp"

#include <algorithm>
#include <set>
#include <stdexcept>

#include "terrain/eval/arithmetic.hpp"

namespace knoll::terrain {

void Stack::push(Node step, double level_m) {
  Traits so_far = traits();
  so_far.include(step.traits);
  so_far.reads.clear();
  so_far.resamples = 0;
  so_far.reads_waters = false;
  so_far.changes_waters = false;
  so_far.reach_m = 0;
  so_far.setups.clear();
  so_far.effort = {};
  so_far.effort.once = traits().effort.once + step.traits.effort.once;
  for (const Extent& survey : step.traits.effort.surveys)
    so_far.effort.once += cold_cost(size(), survey);
  so_far.cost = cost_with(step.traits) + (level_m > 0 ? 2 * traits().cost : 0);
  const bool rivers = has_rivers(size()) || step.watershed != nullptr;
  steps_.push_back({std::move(step), level_m, std::move(so_far), rivers});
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

void Stack::sample(const Visit& visit, std::size_t depth, const Block& block, const Field& out,
                   const Waters& waters) const {
  if (depth == 0) return fill(out, 0);
  const Step& step = steps_[depth - 1];
  const Waters wanted = step.has_rivers ? waters : Waters{};
  if (step.level_m > 0) return sample_at_level(visit, depth, block, out, wanted);
  Scratch scratch;
  const Ground ground(scratch, {*this, depth - 1, visit}, block, step.node.traits, out, wanted);
  visit.call().check();
  step.node.run(ground, out);
  if (!wanted) return;
  carry(visit, depth - 1, block, wanted.level);
  carry(visit, depth - 1, block, wanted.outfall);
}

void Stack::carry(const Visit& visit, std::size_t index, const Block& block, float* levels) const {
  const Step& step = steps_[index];
  if (!step.node.traits.maps_heights || step.level_m > 0) return;
  const Field field{block.count(), 0, levels};
  step.node.run(Ground({*this, index, visit}, block, field), field);
}

void Stack::sample_at_level(const Visit& visit, std::size_t depth, const Block& block,
                            const Field& out, const Waters& waters) const {
  const Step& step = steps_[depth - 1];
  const Block coarse = block.coarsened(step.level_m);
  Scratch scratch;
  const Field before = scratch.field_like(out);
  const Field change = scratch.field_like(out);
  Traits reader{.reads = step.node.traits.reads, .reads_waters = step.node.traits.reads_waters};
  reader.reads.emplace_back();
  const Ground ground(scratch, {*this, depth - 1, visit}, coarse, reader, change, waters);
  visit.call().check();
  copy(change, before);
  step.node.run(ground, change);
  add_scaled(change, before, -1);
  const bool is_finer =
      block.detail.most > coarse.detail.most && effective_scale(depth - 1, step.level_m) > 0;
  // The waters are part of the detail that is put back, whatever else the block holds.
  if (is_finer || (waters && step.node.traits.changes_waters)) {
    sample(visit, depth - 1, block, out, step.node.watershed ? Waters{} : waters);
  } else {
    copy(before, out);
  }
  add_scaled(out, change, 1);
}

Ground::Ground(Scratch& scratch, const Below& below, const Block& block, const Traits& reader,
               const Field& own, const Waters& wanted)
    : below_(below), block_(block), own_(own), waters_(wanted) {
  if (!wanted && reader.reads_waters && below.stack.has_rivers(below.depth)) {
    waters_ = Waters(scratch, block.count());
  }
  // The first layer to make rivers finds none below it.
  if (waters_ && !below.stack.has_rivers(below.depth)) waters_.clear(block.count());
  const std::vector<Read>& reads = reader.reads;
  // Most steps read the ground only as it is.
  const auto is_plain = [](const Read& read) { return read.scale_m == 0 && !read.needs_gradient; };
  has_own_ = !reads.empty() && std::ranges::all_of(reads, is_plain);
  if (has_own_) {
    sample(block, own, waters_);
    return;
  }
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
    sample(block, own_, waters_);
    has_own_ = true;
  }
}

double Ground::effective_scale(double scale_m) const {
  if (scale_m == 0 || block_.detail.most <= sharpness_of(scale_m)) return 0;
  return below_.stack.effective_scale(below_.depth, scale_m);
}

const Field& Ground::at(double scale_m) const {
  scale_m = effective_scale(scale_m);
  for (const auto& [scale, field] : coarser_) {
    if (scale == scale_m) return field;
  }
  if (scale_m == 0 && has_own_) return own_;
  throw std::logic_error("a step read the ground at a scale that it did not declare");
}

const Field& Ground::with_gradient(double scale_m) const {
  const Field& field = at(scale_m);
  if (field.axes == block_.dims()) return field;
  throw std::logic_error("a step read a gradient that it did not declare");
}

}  // namespace knoll::terrain

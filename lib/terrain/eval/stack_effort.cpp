// What a stack costs. It follows Stack::sample from the top down, and counts how many times each
// step is run in each way.
#include <algorithm>
#include <utility>

#include "terrain/eval/stack.hpp"

namespace knoll::terrain {

class Stack::Passes {
 public:
  void add(Sampling how, double times) {
    // Rounding down keeps the ways few however the steps nest, and can only raise the cost.
    if (list.size() >= 16) how.footprint_m = whole_octave(how.footprint_m) / 2;
    const auto known = std::ranges::find(list, how, &std::pair<Sampling, double>::first);
    if (known == list.end()) return list.push_back({how, times});
    known->second += times;
  }

  std::vector<std::pair<Sampling, double>> list;
};

void Stack::count_reads(std::size_t depth, const Traits& reader, const Sampling& how, double times,
                        Passes& below) const {
  std::vector<Read> reads;
  for (const Read& read : reader.reads) {
    const double scale_m =
        read.scale_m <= how.footprint_m ? 0 : effective_scale(depth, read.scale_m);
    auto same = std::ranges::find(reads, scale_m, &Read::scale_m);
    if (same == reads.end()) same = reads.insert(same, {scale_m, scale_m == 0 && how.has_gradient});
    same->needs_gradient = same->needs_gradient || read.needs_gradient;
  }
  for (const Read& read : reads) {
    below.add({std::max(how.footprint_m, read.scale_m), read.needs_gradient, how.is_grid}, times);
  }
  for (const double scale_m : reader.effort.stencils_m) {
    below.add({std::max(how.footprint_m, scale_m)}, 4 * times);
  }
  if (const int others = reader.resamples - reader.effort.replaced_resamples; others > 0) {
    below.add({how.footprint_m, how.has_gradient}, others * times);
  }
}

double Stack::effort_with(std::size_t depth, const Traits& reader, const Sampling& how) const {
  double work = reader.effort.at(how, reader.cost);
  Passes passes;
  count_reads(depth, reader, how, 1, passes);
  while (depth-- > 0) {
    const Step& step = steps_[depth];
    const Traits& traits = step.node.traits;
    Passes below;
    for (const auto& [asked, times] : passes.list) {
      Sampling own = asked;
      if (step.level_m > asked.footprint_m && effective_scale(depth, step.level_m) > 0) {
        own.footprint_m = std::max(asked.footprint_m, step.level_m);
        below.add(asked, times);
      }
      work += times * traits.effort.at(own, traits.cost);
      count_reads(depth, traits, own, times, below);
    }
    passes = std::move(below);
  }
  return work;
}

double Stack::sampling_cost(std::size_t depth, const Traits& reader, const Extent& extent) const {
  return extent.count * effort_with(depth, reader, {extent.footprint_m, false, extent.is_grid});
}

double Stack::cold_cost(std::size_t depth, const Extent& extent) const {
  return sampling_cost(depth, {.reads = {{}}}, extent) + setup_cost(depth, extent);
}

double Stack::setup_cost(std::size_t depth, Extent extent) const {
  double total = 0;
  while (depth-- > 0) {
    const Traits& traits = steps_[depth].node.traits;
    const CostBelow below = [&](const Extent& part) { return cold_cost(depth, part); };
    for (const Setup& setup : traits.setups) total += setup(extent, below);
    extent.reach_m += traits.reach_m;
  }
  return total;
}

}  // namespace knoll::terrain

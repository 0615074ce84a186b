#include "terrain/eval/effort.hpp"

#include <algorithm>
#include <cmath>

namespace knoll::terrain {

double whole_octave(double length_m) {
  if (length_m <= 0 || std::isinf(length_m)) return length_m;
  const double below = std::ldexp(1.0, std::ilogb(length_m));
  return below == length_m ? below : 2 * below;
}

void Effort::replace(double cost, const Pace& pace, double fades_at_m) {
  replaced_cost += cost;
  fades_at_m = whole_octave(fades_at_m);
  const auto known = std::ranges::find(parts_, fades_at_m, &Part::fades_at_m);
  if (known == parts_.end()) return parts_.push_back({fades_at_m, pace});
  known->pace.scattered += pace.scattered;
  known->pace.with_gradient += pace.with_gradient;
  known->pace.on_grid += pace.on_grid;
}

void Effort::replace(double cost, std::function<double(const Sampling&)> work) {
  replaced_cost += cost;
  nested_.push_back(std::move(work));
}

void Effort::leave_grid() {
  for (Part& part : parts_) part.pace.on_grid = part.pace.scattered;
}

void Effort::include(const Effort& other) {
  replaced_cost += other.replaced_cost;
  replaced_resamples += other.replaced_resamples;
  stencils_m.insert(stencils_m.end(), other.stencils_m.begin(), other.stencils_m.end());
  once += other.once;
  surveys.insert(surveys.end(), other.surveys.begin(), other.surveys.end());
  for (const Part& part : other.parts_) replace(0, part.pace, part.fades_at_m);
  nested_.insert(nested_.end(), other.nested_.begin(), other.nested_.end());
}

double Effort::at(const Sampling& how, double cost) const {
  double work = Pace{std::max(cost - replaced_cost, 0.0)}.at(how);
  for (const Part& part : parts_) work += how.footprint_m < part.fades_at_m ? part.pace.at(how) : 0;
  for (const auto& nested : nested_) work += nested(how);
  return work;
}

}  // namespace knoll::terrain

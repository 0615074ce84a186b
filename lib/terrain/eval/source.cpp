#include "terrain/eval/source.hpp"

#include <algorithm>

namespace knoll::terrain {

const SourceType& type_of(const params::Value& part, const std::vector<SourceType>& types) {
  return *std::ranges::find(types, part.text, &SourceType::name);
}

params::Param height_key(std::string name, std::string help) {
  return params::number(std::move(name), -1e7, 1e7, std::move(help)).in("m").usually(-2000, 5000);
}

params::Param length_key(std::string name, std::string help) {
  return params::number(std::move(name), 1e-3, 1e8, std::move(help))
      .in("m")
      .logarithmic()
      .usually(1, 20000);
}

void check_min_max(const params::Value& part, const params::Fail& fail) {
  const params::Value& min = part["min"];
  const params::Value& max = part["max"];
  if (min.present && max.present && min.number() > max.number()) {
    fail(min, "must not be above max, which is " + params::minimal_json(max));
  }
}

}  // namespace knoll::terrain

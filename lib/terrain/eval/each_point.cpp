#include "terrain/eval/each_point.hpp"

namespace knoll::terrain::detail {

const float unknown_one = 1;

}  // namespace knoll::terrain::detail

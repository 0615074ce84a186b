#include "server/routes/cells.hpp"

#include <fmt/format.h>

#include "grid/grid.hpp"

namespace knoll::server {

std::vector<params::Param> chunk_address() {
  constexpr double farthest = 1e12;
  return {params::integer("cx", -farthest, farthest, "The column, east of the origin."),
          params::integer("cz", -farthest, farthest, "The row, south of the origin.")};
}

features::Cells addressed_cells(const Request& request, std::array<int, 2> counts,
                                std::array<double, 2> spacing_m) {
  const features::Cells cells{
      {request.path["cx"].integer(), request.path["cz"].integer()}, counts, spacing_m};
  for (const int axis : {0, 1}) {
    if (cells.low(axis) >= -grid::max_reach_m && cells.high(axis) <= grid::max_reach_m) continue;
    throw Problem(404, fmt::format("{}: the chunk spans {} to {}, but x and z must stay within "
                                   "1e9 m of the origin",
                                   axis == 0 ? "cx" : "cz", cells.low(axis), cells.high(axis)));
  }
  return cells;
}

}  // namespace knoll::server

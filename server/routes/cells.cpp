#include "server/routes/cells.hpp"

#include <fmt/format.h>

#include "grid/grid.hpp"
#include "server/routes/json.hpp"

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

std::vector<params::Param> cell_params() {
  return {params::numbers("size", 2, 1, 1024, "Cells along x and z.")
              .whole()
              .one_for_all()
              .otherwise("256"),
          params::numbers("spacing", 2, 0.001, 1e6, "A cell's sides along x and z.")
              .one_for_all()
              .in("m")
              .otherwise("1"),
          footprint_param()};
}

features::Cells cells_of(const Request& request) {
  const std::vector<double>& size = request.query["size"].numbers;
  const std::vector<double>& spacing = request.query["spacing"].numbers;
  return addressed_cells(request, {static_cast<int>(size[0]), static_cast<int>(size[1])},
                         {spacing[0], spacing[1]});
}

}  // namespace knoll::server

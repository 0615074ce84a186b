// Bodies that hold one list of points.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "server/config/config.hpp"
#include "server/routing/route.hpp"

namespace knoll::server {

/// Describes a list of points, each of `fewest_axes` to `most_axes` numbers within `reach` of 0.
params::Param point_list(std::string name, std::size_t fewest_axes, std::size_t most_axes,
                         double reach, const std::string& help);

struct PointList {
  std::string key;
  std::array<std::vector<double>, 3> axes;  ///< a coordinate that was left out is 0
};

/// In the units of terrain::Cost.
inline constexpr double cost_of_reading_a_point = 250;

/// Reads a body with exactly one of `keys`, each made by point_list(). Throws params::InputError.
PointList read_points(const Request& request, const std::vector<params::Param>& keys);

/// Throws params::InputError, naming `pointer`, if `count` is over the server's limit of points.
void check_point_count(const Request& request, const std::string& pointer, std::size_t count);

}  // namespace knoll::server

#include "server/routes/place.hpp"

#include <fmt/format.h>

#include "grid/grid.hpp"

namespace knoll::server {
namespace {

using params::InputError;
using params::Value;

/// Whether the query gives the pair. Half a pair is a fault.
bool has_pair(const Value& query, const std::string& first, const std::string& second) {
  const bool has_first = query[first].given;
  if (has_first != query[second].given) {
    throw InputError(has_first ? second : first,
                     fmt::format("is required with {}", has_first ? first : second));
  }
  return has_first;
}

}  // namespace

std::vector<params::Param> place_params() {
  constexpr double reach_m = grid::max_reach_m;
  return {params::number("x", -reach_m, reach_m, "East of the origin.").in("m"),
          params::number("z", -reach_m, reach_m, "South of the origin.").in("m"),
          params::number("lon", -720, 720, "Longitude.").in("degrees"),
          params::number("lat", -90, 90, "Latitude.").in("degrees")};
}

Place::Place(const Value& query) : is_lonlat(has_pair(query, "lon", "lat")) {
  if (has_pair(query, "x", "z") == is_lonlat) {
    throw InputError("", "give either x and z, or lon and lat");
  }
  east = query[is_lonlat ? "lon" : "x"].number();
  south = query[is_lonlat ? "lat" : "z"].number();
  footprint = query["footprint"].number();
}

}  // namespace knoll::server

// One place in a query, given as x and z or as lon and lat.
#pragma once

#include <vector>

#include "server/routing/route.hpp"

namespace knoll::server {

/// Describes `x`, `z`, `lon` and `lat`.
std::vector<params::Param> place_params();

struct Place {
  /// The query also holds `footprint`. Throws params::InputError unless it gives one whole pair.
  explicit Place(const params::Value& query);

  /// A list of one, which lasts as long as this does.
  terrain::Places list() const { return {{&east, 1}, {&south, 1}, footprint, false, is_lonlat}; }

  bool is_lonlat;
  double east;
  double south;
  double footprint;
};

}  // namespace knoll::server

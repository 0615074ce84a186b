// Heights at single points.
#include <fmt/format.h>

#include <cmath>

#include "grid/grid.hpp"
#include "math/mercator.hpp"
#include "params/text.hpp"
#include "server/routes/json.hpp"
#include "server/routes/list.hpp"
#include "server/routes/points.hpp"

namespace knoll::server {
namespace {

using params::InputError;
using params::Value;
using terrain::Places;

constexpr double reach_m = grid::max_reach_m;

/// Whether the query gives the pair. Half a pair is a fault.
bool has_pair(const Value& query, const std::string& first, const std::string& second) {
  const bool has_first = query[first].given;
  if (has_first != query[second].given) {
    throw InputError(has_first ? second : first,
                     fmt::format("is required with {}", has_first ? first : second));
  }
  return has_first;
}

Places places_of(Places::Axis east, Places::Axis south, bool is_lonlat, double footprint) {
  return is_lonlat ? Places::lonlat_points(east, south, footprint)
                   : Places::points(east, south, footprint);
}

Plan plan_point(const Request& request) {
  const Value& query = request.query;
  const bool is_lonlat = has_pair(query, "lon", "lat");
  if (has_pair(query, "x", "z") == is_lonlat) {
    throw InputError("", "give either x and z, or lon and lat");
  }
  const double east = query[is_lonlat ? "lon" : "x"].number();
  const double south = query[is_lonlat ? "lat" : "z"].number();
  const double footprint = query["footprint"].number();
  // A pole has no finite z; this latitude is about a metre from it.
  const bool is_globe = request.world->terrain().surface() == terrain::Surface::sphere;
  const double limit = is_globe ? 89.99999 : math::map_edge_latitude;
  return json_plan(request.world->terrain().cost(true), [=, world = request.world] {
    float height = 0;
    std::uint8_t material = 0;
    world->terrain().sample(places_of({&east, 1}, {&south, 1}, is_lonlat, footprint),
                            {.heights = {&height, 1}, .materials = {&material, 1}});
    return fmt::format(R"({{"height":{},"material":{},"x":{},"z":{},"footprint":{},"seed":{}}})",
                       static_cast<double>(height),
                       params::json_string(world->terrain().materials()[material].name),
                       is_lonlat ? math::x_of_longitude(east) : east,
                       is_lonlat ? math::z_of_latitude(south, limit) : south, footprint,
                       params::json_string(world->seed()));
  });
}

std::vector<params::Param> body_keys() {
  return {point_list("points", 2, 2, reach_m, "Pairs of x and z."),
          point_list("lonlat", 2, 2, 720, "Pairs of longitude and latitude.")};
}

Plan plan_points(const Request& request) {
  PointList list = read_points(request, body_keys());
  const bool is_lonlat = list.key == "lonlat";
  const std::size_t count = list.axes[0].size();
  for (std::size_t i = 0; is_lonlat && i < count; ++i) {
    if (std::abs(list.axes[1][i]) <= 90) continue;
    throw InputError(fmt::format("/lonlat/{}/1", i),
                     "a latitude is from -90 to 90; longitude comes first");
  }
  const double footprint = request.query["footprint"].number();
  const double cost = request.world->terrain().cost() * static_cast<double>(count);
  return json_plan(cost, [=, axes = std::move(list.axes), world = request.world] {
    const auto heights =
        world->terrain().heights(places_of(axes[0], axes[1], is_lonlat, footprint));
    return fmt::format(R"({{"heights":{},"footprint":{},"seed":{}}})", json_array(heights),
                       footprint, params::json_string(world->seed()));
  });
}

}  // namespace

void add_height_routes(Routes& routes) {
  routes.push_back({
      .pattern = "/height",
      .in_world = true,
      .summary = "The height and material at one point, given as x and z or as lon and lat.",
      .query = {params::number("x", -reach_m, reach_m, "East of the origin.").in("m"),
                params::number("z", -reach_m, reach_m, "South of the origin.").in("m"),
                params::number("lon", -720, 720, "Longitude.").in("degrees"),
                params::number("lat", -90, 90, "Latitude.").in("degrees"), footprint_param()},
      .content_types = {json_type},
      .plan = plan_point,
  });
  routes.push_back({
      .method = Method::post,
      .pattern = "/height",
      .in_world = true,
      .summary = "The heights at many points, in the order given.",
      .query = {footprint_param()},
      .body = body_keys(),
      .content_types = {json_type},
      .plan = plan_points,
  });
}

}  // namespace knoll::server

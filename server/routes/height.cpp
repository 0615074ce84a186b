// Heights at single points.
#include <fmt/format.h>

#include <cmath>

#include "grid/grid.hpp"
#include "math/mercator.hpp"
#include "params/text.hpp"
#include "server/routes/json.hpp"
#include "server/routes/list.hpp"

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
  return json_plan(request.world->terrain().cost(true), [=, world = request.world] {
    float height = 0;
    std::uint8_t material = 0;
    world->terrain().sample(places_of({&east, 1}, {&south, 1}, is_lonlat, footprint),
                            {.heights = {&height, 1}, .materials = {&material, 1}});
    return fmt::format(R"({{"height":{},"material":{},"x":{},"z":{},"footprint":{},"seed":{}}})",
                       static_cast<double>(height),
                       params::json_string(world->terrain().materials()[material].name),
                       is_lonlat ? math::x_of_longitude(east) : east,
                       is_lonlat ? math::z_of_latitude(south) : south, footprint,
                       params::json_string(world->seed()));
  });
}

Plan plan_points(const Request& request) {
  const bool is_lonlat = request.body["lonlat"].given;
  if (request.body["points"].given == is_lonlat) {
    throw InputError("", R"(the body needs either "points" or "lonlat")");
  }
  const Value& list = request.body[is_lonlat ? "lonlat" : "points"];
  check_point_count(request, list, list.items.size());
  std::vector<double> east;
  std::vector<double> south;
  for (const Value& point : list.items) {
    if (is_lonlat && std::abs(point.numbers[1]) > 90) {
      throw InputError(point.pointer + "/1", "a latitude is from -90 to 90; longitude comes first");
    }
    east.push_back(point.numbers[0]);
    south.push_back(point.numbers[1]);
  }
  const double footprint = request.query["footprint"].number();
  const double cost = request.world->terrain().cost() * static_cast<double>(east.size());
  return json_plan(cost, [=, world = request.world] {
    const auto heights = world->terrain().heights(places_of(east, south, is_lonlat, footprint));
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
      .body = {point_list("points", 2, reach_m, "Pairs of x and z."),
               point_list("lonlat", 2, 720, "Pairs of longitude and latitude.")},
      .content_types = {json_type},
      .plan = plan_points,
  });
}

}  // namespace knoll::server

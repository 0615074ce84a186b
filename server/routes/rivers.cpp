// Rivers as lines: the way down from a place, and the reaches in a chunk.
#include "terrain/rivers.hpp"

#include <fmt/format.h>

#include "server/routes/cells.hpp"
#include "server/routes/feature_json.hpp"
#include "server/routes/json.hpp"
#include "server/routes/list.hpp"
#include "server/routes/place.hpp"

namespace knoll::server {
namespace {

using terrain::Rivers;

Plan plan_downstream(const Request& request) {
  const Place place(request.query);
  return json_plan(Rivers(request.world->terrain()).downstream_cost(place.list()),
                   [place, world = request.world](const terrain::Call& call) {
                     const terrain::Downstream way =
                         Rivers(world->terrain()).downstream(place.list(), call);
                     return JsonObject()
                         .add_text("points", json_points(way.points))
                         .add_text("flow", json_array(way.flows))
                         .add({{"end", way.ends_at_sea ? "sea" : "lake"}})
                         .finish();
                   });
}

Plan plan_rivers(const Request& request) {
  const features::Area area = cells_of(request).area();
  const std::array bounds = {area.west, area.north, area.east, area.south};
  const double footprint = request.query["footprint"].number();
  const double min_flow = request.query["min_flow"].number();
  const auto render = [=, world = request.world](const terrain::Call& call) {
    const auto text_of = [&](const terrain::River& river) {
      call.check();
      return river_json(river);
    };
    const auto rivers = Rivers(world->terrain()).within(bounds, footprint, min_flow, call);
    return JsonObject().add_text("rivers", json_list(rivers, text_of)).finish();
  };
  return json_plan(Rivers(request.world->terrain()).within_cost(bounds, footprint), render);
}

}  // namespace

std::string river_json(const terrain::River& river) {
  return JsonObject()
      .add({{"id", fmt::format("{:016x}", river.id)}})
      .add_text("points", json_points(river.points))
      .add({{"width", river.width_m}, {"flow", river.flow}})
      .finish();
}

void add_river_routes(Routes& routes) {
  routes.push_back({
      .pattern = "/downstream",
      .in_world = true,
      .summary = "The way that water takes from a place, to the sea or to a lake with no outlet.",
      .query = params::joined(
          place_params(),
          {params::number("footprint", 0, 1e9,
                          "Follows the valleys that this footprint shows, with points a few "
                          "footprints apart. A long river is thinned anyway.")
               .in("m")
               .otherwise("0")}),
      .content_types = {json_type},
      .plan = plan_downstream,
  });
  routes.push_back({
      .pattern = "/rivers/{cx}/{cz}.json",
      .in_world = true,
      .summary = "The reaches of river that touch a chunk, each running downstream.",
      .path = chunk_address(),
      .query = params::joined(cell_params(),
                              {params::number("min_flow", 0, 1e9, "Leaves out smaller rivers.")
                                   .in("m³/s")
                                   .otherwise("0")}),
      .content_types = {json_type},
      .plan = plan_rivers,
  });
}

}  // namespace knoll::server

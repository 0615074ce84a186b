// Quantized-mesh terrain for Cesium.
#include <fmt/format.h>

#include "formats/quantized_mesh.hpp"
#include "params/text.hpp"
#include "server/routes/json.hpp"
#include "server/routes/list.hpp"
#include "server/routes/tiles.hpp"

namespace knoll::server {
namespace {

using grid::GeographicTile;

constexpr const char* mesh_type = "application/vnd.quantized-mesh";

std::vector<params::Param> mesh_params() {
  return {params::number("footprint", 0, grid::max_reach_m,
                         "The finest detail wanted, in true metres; 0 keeps every octave. By "
                         "default, the distance from north to south between a level's vertices.")
              .in("m"),
          params::flag("flat_sea", "Gives the water's surface in place of the sea floor.")};
}

Plan plan_layer(const Request& request) {
  std::vector<std::string> levels;
  for (int level = 0; level <= GeographicTile::max_level; ++level) {
    levels.push_back(fmt::format(R"([{{"startX":0,"startY":0,"endX":{},"endY":{}}}])",
                                 GeographicTile::columns_at(level) - 1,
                                 GeographicTile::rows_at(level) - 1));
  }
  const std::string tiles =
      request.links().to_world("/cesium/{z}/{x}/{y}.terrain", given_settings(request.query));
  const std::string body = fmt::format(
      R"({{"tilejson":"2.1.0","name":{},"format":"quantized-mesh-1.0","version":"1.0.0",)"
      R"("scheme":"tms","projection":"EPSG:4326","bounds":[-180,-90,180,90],"tiles":[{}],)"
      R"("extensions":["octvertexnormals","watermask"],"minzoom":0,"maxzoom":{},)"
      R"("available":[{}]}})",
      params::json_string(request.world->definition().title()), params::json_string(tiles),
      GeographicTile::max_level, fmt::join(levels, ","));
  Plan plan = json_plan(0, [body] { return std::string(body); });
  plan.is_instant = true;
  return plan;
}

Plan plan_mesh(const Request& request) {
  constexpr double cost_of_a_vertex = 100;
  const int level = static_cast<int>(request.path["z"].integer());
  const GeographicTile tile{level,
                            tile_index(request.path["x"], GeographicTile::columns_at(level), level),
                            tile_index(request.path["y"], GeographicTile::rows_at(level), level)};
  const params::Value& given = request.query["footprint"];
  const double footprint_m = given.present ? given.number() : tile.step_m();
  const bool flat_sea = request.query["flat_sea"].flag();
  return {mesh_type,
          (request.world->terrain().cost() + cost_of_a_vertex) * formats::quantized_mesh_samples,
          [=, world = request.world] {
            return formats::quantized_mesh(world->terrain(), tile, footprint_m, flat_sea);
          },
          Gzip::when_accepted};
}

}  // namespace

void add_cesium_routes(Routes& routes) {
  constexpr int deepest = GeographicTile::max_level;
  routes.push_back({
      .pattern = "/cesium/layer.json",
      .in_world = true,
      .summary = "Describes the quantized-mesh tiles. Give Cesium this URL less layer.json.",
      .query = mesh_params(),
      .content_types = {json_type},
      .plan = plan_layer,
  });
  routes.push_back({
      .pattern = "/cesium/{z}/{x}/{y}.terrain",
      .in_world = true,
      .summary = "A quantized-mesh tile in EPSG:4326, with normals and a water mask.",
      .path = {params::integer("z", 0, deepest, "The level."),
               params::integer("x", 0, (2 << deepest) - 1, "The column, from the west."),
               params::integer("y", 0, (1 << deepest) - 1, "The row, from the south.")},
      .query = mesh_params(),
      .content_types = {mesh_type},
      .plan = plan_mesh,
  });
}

}  // namespace knoll::server

// Quantized-mesh terrain for Cesium.

#include "formats/quantized_mesh.hpp"
#include "server/routes/json.hpp"
#include "server/routes/list.hpp"
#include "server/routes/tiles.hpp"

namespace knoll::server {
namespace {

using grid::GeographicTile;

constexpr const char* mesh_type = "application/vnd.quantized-mesh";

std::vector<params::Param> mesh_params() {
  return {
      params::number("footprint", 0, grid::max_reach_m,
                     "The finest detail wanted, in true metres; 0 keeps every octave. By "
                     "default, the distance from north to south between a level's vertices.")
          .in("m"),
      params::flag("flat_sea",
                   "Gives the water's surface in place of the bed of the sea, a lake or a river.")};
}

Plan plan_layer(const Request& request) {
  Json levels;
  for (int level = 0; level <= GeographicTile::max_level; ++level) {
    const Json all{{"startX", 0},
                   {"startY", 0},
                   {"endX", GeographicTile::columns_at(level) - 1},
                   {"endY", GeographicTile::rows_at(level) - 1}};
    levels.push_back(Json::array({all}));
  }
  const std::string tiles =
      request.links().to_world("/cesium/{z}/{x}/{y}.terrain", given_settings(request.query));
  const Json layer{{"tilejson", "2.1.0"},
                   {"name", request.world->definition().title()},
                   {"format", "quantized-mesh-1.0"},
                   {"version", "1.0.0"},
                   {"scheme", "tms"},
                   {"projection", "EPSG:4326"},
                   {"bounds", {-180, -90, 180, 90}},
                   {"tiles", Json::array({tiles})},
                   {"extensions", Json::array({"octvertexnormals", "watermask"})},
                   {"minzoom", 0},
                   {"maxzoom", GeographicTile::max_level},
                   {"available", std::move(levels)}};
  return instant_plan(json_type, json_text(layer));
}

Plan plan_mesh(const Request& request) {
  const int level = static_cast<int>(request.path["z"].integer());
  const GeographicTile tile{level,
                            tile_index(request.path["x"], GeographicTile::columns_at(level), level),
                            tile_index(request.path["y"], GeographicTile::rows_at(level), level)};
  const params::Value& given = request.query["footprint"];
  const double footprint_m = given.present ? given.number() : tile.step_m();
  const bool flat_sea = request.query["flat_sea"].flag();
  return {mesh_type, formats::quantized_mesh_cost(request.world->terrain(), tile, footprint_m),
          [=, world = request.world](const terrain::Call& call) {
            return formats::quantized_mesh(world->terrain(), tile, footprint_m, flat_sea, call);
          }};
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
      .delivery = {.has_links = true},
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

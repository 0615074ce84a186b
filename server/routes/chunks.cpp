// Square chunks for game engines: signed addresses, any spacing, shared edges.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "formats/chunk_mesh.hpp"
#include "server/routes/list.hpp"
#include "server/routes/raster_reply.hpp"

namespace knoll::server {
namespace {

constexpr const char* glb_type = "model/gltf-binary";

Plan plan_mesh(const Request& request, const formats::Raster& raster) {
  constexpr double cost_of_a_vertex = 150;  // most of it in gzip
  if (raster.field.kind != terrain::NamedField::Kind::height) {
    throw params::InputError("field",
                             "cannot go with a mesh, which shows the height; ask for .f32");
  }
  if (formats::is_picture(raster.encoding)) {
    throw params::InputError("encoding", "is a picture, which a mesh cannot hold; ask for .png");
  }
  const terrain::Terrain& terrain = request.world->terrain();
  const double skirt_m = request.query["skirt"].number();
  const terrain::Extent extent =
      formats::extent_of(terrain, raster.grid.grown(1), raster.footprint);
  return {glb_type, terrain.cost(extent, {.materials = true}) + cost_of_a_vertex * extent.count,
          [skirt_m, grid = raster.grid, footprint = raster.footprint,
           world = request.world](const terrain::Call& call) {
            const formats::Mesh mesh =
                formats::chunk_mesh(world->terrain(), grid, footprint, skirt_m, call);
            return formats::glb({&mesh, 1}, {grid.x(0), 0, grid.z(0)});
          }};
}

Plan plan_chunk(const Request& request) {
  const params::Value& query = request.query;
  const std::int64_t chunk_x = request.path["cx"].integer();
  const std::int64_t chunk_z = request.path["cz"].integer();
  const grid::Grid grid = grid::chunk(chunk_x, chunk_z, static_cast<int>(query["size"].integer()),
                                      query["spacing"].number(),
                                      {query["origin"].numbers[0], query["origin"].numbers[1]});
  if (!grid.is_within_reach()) {
    throw Problem(404, fmt::format("cx, cz: the chunk's bounds are {}, but x and z must stay "
                                   "within 1e9 m of the origin",
                                   fmt::join(grid.bounds(), ", ")));
  }
  const std::string& extension = request.path["ext"].text;
  auto raster = formats::Raster::read(query, request.world->terrain(), grid,
                                      formats::find_raster_format(extension), 0);
  raster.south_first = query["flip"].flag();
  if (extension == "glb") return plan_mesh(request, raster);
  return plan_raster(request, raster, fmt::format("/chunks/{}/{}", chunk_x, chunk_z), {"glb"});
}

}  // namespace

void add_chunk_routes(Routes& routes) {
  constexpr double farthest = grid::max_reach_m / grid::min_spacing_m;
  std::vector<std::string> content_types = raster_content_types();
  content_types.emplace_back(glb_type);
  routes.push_back({
      .pattern = "/chunks/{cx}/{cz}.{ext}",
      .in_world = true,
      .summary = "A chunk of size + 1 samples a side, whose edges its neighbours share.",
      .path = {params::integer("cx", -farthest, farthest, "The column, east of the origin."),
               params::integer("cz", -farthest, farthest, "The row, south of the origin."),
               extension_param({"glb"})},
      .query = params::joined(
          {params::integer("size", 1, 1024, "Cells along a side.").otherwise("256"),
           params::number("spacing", grid::min_spacing_m, grid::max_spacing_m,
                          "The distance between samples.")
               .in("m")
               .otherwise("1"),
           params::numbers("origin", 2, -grid::max_reach_m, grid::max_reach_m,
                           "x,z of chunk 0/0's north-west sample, moved to the nearest multiple of "
                           "the spacing.")
               .in("m")
               .otherwise("0,0"),
           params::flag("flip", "Puts the south row first. It leaves a mesh as it is."),
           params::number("skirt", 0, 100000, "How far a wall hangs below a mesh's edges.")
               .in("m")
               .otherwise("0"),
           heights_flag()},
          formats::raster_params("0")),
      .content_types = std::move(content_types),
      .delivery_for = raster_delivery,
      .plan = plan_chunk,
  });
}

}  // namespace knoll::server

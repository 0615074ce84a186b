// Square chunks for game engines: signed addresses, any spacing, shared edges.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "formats/chunk_mesh.hpp"
#include "server/routes/list.hpp"
#include "server/routes/raster_reply.hpp"

namespace knoll::server {
namespace {

constexpr const char* glb_type = "model/gltf-binary";

Plan plan_mesh(const Request& request, const formats::Raster& raster) {
  if (!raster.field.is_height()) {
    throw params::InputError(
        "field", "cannot go with a mesh, which shows the height or the surface; ask for .f32");
  }
  if (formats::is_picture(raster.encoding)) {
    throw params::InputError("encoding", "is a picture, which a mesh cannot hold; ask for .png");
  }
  // flat_sea changes the raster's field, but a mesh ignores it.
  const terrain::NamedField asked = terrain::field_named(request.query["field"].text);
  const formats::ChunkMesh chunk{.grid = raster.grid,
                                 .footprint = raster.footprint,
                                 .skirt_m = request.query["skirt"].number(),
                                 .stitch = raster.stitch,
                                 .shows_surface = asked.kind == terrain::NamedField::Kind::surface,
                                 .has_water = request.query["water"].flag()};
  if (chunk.shows_surface && chunk.has_water) {
    throw params::InputError("water",
                             "cannot go with a mesh of the surface, which holds it already");
  }
  return {glb_type, chunk.cost(request.world->terrain()),
          [chunk, world = request.world](const terrain::Call& call) {
            return formats::glb(chunk.meshes(world->terrain(), call),
                                {chunk.grid.x(0), 0, chunk.grid.z(0)});
          }};
}

grid::Stitch read_stitch(const params::Value& factors, const grid::Grid& grid) {
  grid::Stitch stitch;
  std::ranges::copy(factors.numbers, stitch.factors.begin());
  for (const int factor : stitch.factors) {
    if (!std::has_single_bit(static_cast<unsigned>(factor))) {
      throw params::InputError("stitch", fmt::format("must hold powers of two, not {}", factor));
    }
    if ((grid.columns - 1) % factor != 0) {
      throw params::InputError("stitch",
                               fmt::format("needs a size that is a multiple of {}", factor));
    }
    if (std::fmod(grid.first_column, factor) != 0 || std::fmod(grid.first_row, factor) != 0) {
      throw params::InputError(
          "origin", fmt::format("must be a multiple of {} m for this stitch, or the coarser "
                                "neighbour has no samples on the shared edge",
                                factor * grid.spacing));
    }
  }
  return stitch;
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
  raster.stitch = read_stitch(query["stitch"], grid);
  if (raster.stitch.is_used() && raster.is_shaded()) {
    throw params::InputError("stitch",
                             "cannot go with a shaded picture, whose slopes depend on the spacing");
  }
  if (extension == "glb") return plan_mesh(request, raster);
  if (query["water"].flag() && raster.format != nullptr) {
    throw params::InputError("water",
                             "is for a mesh; for its level as a raster, use field=surface");
  }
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
           params::flag("water", "Adds the water's surface to a mesh, as a second primitive."),
           params::numbers(
               "stitch", 4, 1, 1024,
               "How many times coarser the neighbours to the north, east, south and west are, each "
               "a power of two. Those edges then lie on the neighbours', at the same footprint.")
               .whole()
               .otherwise("1,1,1,1"),
           heights_flag()},
          formats::raster_params("0")),
      .content_types = std::move(content_types),
      .delivery_for = raster_delivery,
      .plan = plan_chunk,
  });
}

}  // namespace knoll::server

// Columns of blocks, and the worms that bore through them.
#include <fmt/format.h>

#include <algorithm>

#include "features/voxel_keys.hpp"
#include "formats/voxel_mesh.hpp"
#include "params/text.hpp"
#include "server/routes/cells.hpp"
#include "server/routes/json.hpp"
#include "server/routes/list.hpp"

namespace knoll::server {
namespace {

using features::Block;
using features::BlockGrid;
using features::Box;
using features::Voxels;

constexpr std::size_t most_blocks = std::size_t{1} << 22;
constexpr const char* bytes_type = "application/octet-stream";
constexpr const char* mesh_type = "model/gltf-binary";

/// The request's value for one of the column's keys, or else the world file's.
int column_setting(const Request& request, std::string_view key) {
  const params::Value* given = request.query.find(key);
  const params::Value& file = request.world->definition().values()["voxels"][key];
  return static_cast<int>((given != nullptr && given->present ? *given : file).integer());
}

Box column_of(const Request& request) {
  const int side = column_setting(request, "chunk_size");
  const double block_m = request.world->voxels().block_size_m();
  const features::Cells cells = addressed_cells(request, {side, side}, {block_m, block_m});
  return {{cells.index(0, 0), column_setting(request, "height_offset"), cells.index(1, 0)},
          {side, side * column_setting(request, "column_height"), side}};
}

Box chunk_of(Box column, const params::Value& cy) {
  const int side = column.size[0];
  if (const int chunks = column.size[1] / side; cy.integer() >= chunks) {
    throw params::InputError(
        "cy", fmt::format("must be from 0 to {}, as column_height is {}", chunks - 1, chunks));
  }
  column.origin[1] += cy.integer() * side;
  column.size[1] = side;
  return column;
}

std::string voxels_json(const Voxels& voxels, const BlockGrid& grid) {
  std::vector<std::string> names;
  std::vector<std::string> types;
  for (const features::BlockType& type : voxels.database()) {
    names.push_back(params::json_string(type.name));
    types.push_back(fmt::format(R"({{"name":{},"color":"{}","cell":[{}],"opacity":{}}})",
                                names.back(), params::color_text(type.color),
                                fmt::join(type.cell, ","), type.opacity));
  }
  std::string json = fmt::format(
      R"({{"origin":[{}],"size":[{}],"block_size":{},"palette":[{}],"blocks":[{}],"runs":[)",
      fmt::join(grid.box.origin, ","), fmt::join(grid.box.size, ","), voxels.block_size_m(),
      fmt::join(names, ","), fmt::join(types, ","));
  for (auto start = grid.blocks.begin(); start != grid.blocks.end();) {
    const auto end =
        std::find_if(start, grid.blocks.end(), [&](Block block) { return block != *start; });
    fmt::format_to(std::back_inserter(json), "[{},{}],", *start, end - start);
    start = end;
  }
  json.back() = ']';
  return json + '}';
}

std::string voxels_glb(const Voxels& voxels, const Box& box, bool is_top, double footprint) {
  BlockGrid padded = voxels.fill(box.grown(), footprint);
  // No chunk lies above a column, so rock that its top cuts off still needs a face.
  for (std::size_t column = 1; is_top && column <= padded.box.columns(); ++column) {
    padded.blocks[column * padded.box.size[1] - 1] = features::air;
  }
  return formats::voxel_glb(padded, voxels.database(), voxels.block_size_m());
}

Plan plan_voxels(const Request& request) {
  const Box column = column_of(request);
  const Box box = request.query["cy"].present ? chunk_of(column, request.query["cy"]) : column;
  if (box.volume() > most_blocks) {
    throw params::InputError(
        "column_height", fmt::format("the column has {} blocks, over the limit of {}; lower "
                                     "column_height or chunk_size, or ask for one chunk with cy",
                                     box.volume(), most_blocks));
  }
  const std::string format = request.path["ext"].text;
  const double footprint = request.query["footprint"].number();
  const bool is_top = box.end(1) == column.end(1);
  const double cost_of_encoding = format == "bin" ? 1 : 20;
  return {format == "json"  ? json_type
          : format == "bin" ? bytes_type
                            : mesh_type,
          request.world->voxels().cost(box.grown()) + cost_of_encoding * box.volume(),
          [=, world = request.world] {
            if (format == "glb") return voxels_glb(world->voxels(), box, is_top, footprint);
            const BlockGrid grid = world->voxels().fill(box, footprint);
            if (format == "json") return voxels_json(world->voxels(), grid);
            return std::string(grid.blocks.begin(), grid.blocks.end());
          },
          Gzip::when_accepted};
}

Plan plan_worms(const Request& request) {
  Box column = column_of(request);
  column.size[1] = 0;
  const double footprint = request.query["footprint"].number();
  return json_plan(4 * request.world->voxels().cost(column), [=, world = request.world] {
    std::vector<std::string> worms;
    for (const features::Worm& worm : world->voxels().worms(column, footprint)) {
      std::vector<std::string> points(worm.points.size());
      std::ranges::transform(worm.points, points.begin(),
                             [](const features::Point& point) { return json_array(point); });
      worms.push_back(fmt::format(R"({{"id":"{:016x}","radius":{},"points":[{}]}})", worm.id,
                                  worm.radius, fmt::join(points, ",")));
    }
    return fmt::format(R"({{"worms":[{}]}})", fmt::join(worms, ","));
  });
}

}  // namespace

void add_voxel_routes(Routes& routes) {
  routes.push_back({
      .pattern = "/voxels/{cx}/{cz}.{ext}",
      .in_world = true,
      .summary = "A column of chunks of blocks. Its shape is the world file's unless given here.",
      .path = params::joined(
          chunk_address(),
          {params::choice("ext", {"json", "bin", "glb"}, "Runs, one byte a block, or a mesh.")}),
      .query = params::joined(
          {params::integer("cy", 0, 255, "One chunk of the column, counted from the bottom."),
           footprint_param()},
          features::column_keys()),
      .content_types = {json_type, bytes_type, mesh_type},
      .plan = plan_voxels,
  });
  routes.push_back({
      .pattern = "/worms/{cx}/{cz}.json",
      .in_world = true,
      .summary = "The whole path of each worm that touches a column of voxels.",
      .path = chunk_address(),
      .query = {features::column_keys().front(), footprint_param()},
      .content_types = {json_type},
      .plan = plan_worms,
  });
}

}  // namespace knoll::server

// Boxes for an engine to instance: the ground as bricks, and the objects that stand on it.
#include <fmt/format.h>

#include "features/bricks.hpp"
#include "params/text.hpp"
#include "server/routes/cells.hpp"
#include "server/routes/json.hpp"
#include "server/routes/list.hpp"
#include "server/routes/points.hpp"

namespace knoll::server {
namespace {

using features::Cells;
using params::Value;

std::vector<params::Param> cell_params() {
  return {params::numbers("size", 2, 1, 1024, "Cells along x and z.")
              .whole()
              .one_for_all()
              .otherwise("256"),
          params::numbers("spacing", 2, 0.001, 1e6, "A cell's sides along x and z.")
              .one_for_all()
              .in("m")
              .otherwise("1"),
          footprint_param()};
}

Cells cells_of(const Request& request) {
  const std::vector<double>& size = request.query["size"].numbers;
  const std::vector<double>& spacing = request.query["spacing"].numbers;
  return addressed_cells(request, {static_cast<int>(size[0]), static_cast<int>(size[1])},
                         {spacing[0], spacing[1]});
}

/// `{"name": [...]}`, with each item's members written by `members`.
template <typename Items, typename Members>
std::string json_list(std::string_view name, const Items& items, const Members& members) {
  std::string json = fmt::format(R"({{"{}":[)", name);
  for (const auto& item : items) {
    if (json.back() != '[') json += ',';
    fmt::format_to(std::back_inserter(json), R"({{{},"position":{},"size":{},"color":"{}"}})",
                   members(item), json_array(item.position), json_array(item.size),
                   params::color_text(item.color));
  }
  return json + "]}";
}

Plan plan_bricks(const Request& request) {
  constexpr double cost_of_writing = 800;
  const Cells cells = cells_of(request);
  const Value& query = request.query;
  check_point_count(request, "size", cells.size());
  if (const char* fault = features::brick_colors_fault(query)) {
    throw params::InputError("bands", fault);
  }
  const features::BrickColors colouring(
      query["colors"].items.empty() ? request.world->definition().values()["bricks"] : query);
  const double footprint = query["footprint"].number();
  const double cost = (request.world->terrain().cost(true) + cost_of_writing) * cells.size();
  return json_plan(cost, [=, world = request.world] {
    const terrain::Terrain& terrain = world->terrain();
    return json_list("bricks", features::lay_bricks(terrain, cells, footprint, colouring),
                     [&](const features::Brick& brick) {
                       return R"("material":)" +
                              params::json_string(terrain.materials()[brick.material].name);
                     });
  });
}

Plan plan_objects(const Request& request) {
  const Cells cells = cells_of(request);
  const features::Objects& objects = request.world->objects();
  check_point_count(request, "size",
                    static_cast<std::size_t>(std::min(objects.candidates(cells), 1e18)));
  const double footprint = request.query["footprint"].number();
  return json_plan(objects.cost(cells), [=, world = request.world] {
    return json_list(
        "objects", world->objects().within(cells, footprint), [](const features::Object& object) {
          return fmt::format(R"("id":"{:016x}","kind":{},"rotation":{})", object.id,
                             params::json_string(object.kind), object.rotation_degrees);
        });
  });
}

}  // namespace

void add_part_routes(Routes& routes) {
  routes.push_back({
      .pattern = "/bricks/{cx}/{cz}.json",
      .in_world = true,
      .summary = "A chunk's ground as boxes, one a cell, that rest on the floor of the range.",
      .path = chunk_address(),
      .query = params::joined(cell_params(), features::brick_color_keys()),
      .content_types = {json_type},
      .plan = plan_bricks,
  });
  routes.push_back({
      .pattern = "/objects/{cx}/{cz}.json",
      .in_world = true,
      .summary = "The scattered objects whose centres lie in a chunk.",
      .path = chunk_address(),
      .query = cell_params(),
      .content_types = {json_type},
      .plan = plan_objects,
  });
}

}  // namespace knoll::server

// The list of worlds, each world's metadata, and making an inline id.
#include <fmt/format.h>

#include "math/mercator.hpp"
#include "params/text.hpp"
#include "server/routes/json.hpp"
#include "server/routes/list.hpp"
#include "server/routing/planner.hpp"
#include "server/routing/target.hpp"
#include "world/view.hpp"

namespace knoll::server {
namespace {

using params::json_string;

std::string links_json(const Links& links, const world::World& world) {
  std::vector<std::pair<std::string_view, std::string_view>> paths{
      {"self", ""},
      {"tilejson", "/tiles.json"},
      {"tiles", "/tiles/{z}/{x}/{y}.png"},
      {"chunks", "/chunks/{cx}/{cz}.png"},
      {"height", "/height"},
      {"cesium", "/cesium/layer.json"},
      {"gdal", "/gdal.xml"},
      {"bricks", "/bricks/{cx}/{cz}.json"},
  };
  const params::Value& file = world.definition().values();
  if (file["objects"].given) paths.emplace_back("objects", "/objects/{cx}/{cz}.json");
  if (file["voxels"].given) {
    paths.emplace_back("voxels", "/voxels/{cx}/{cz}.json");
    if (file["voxels"]["worms"].given) paths.emplace_back("worms", "/worms/{cx}/{cz}.json");
  }
  std::string json = "{";
  for (const auto& [name, path] : paths) {
    json += fmt::format(R"("{}":{},)", name, json_string(links.to_world(path)));
  }
  const std::string viewer =
      fmt::format("/#world={}&seed={}", url_escaped(links.world_id), url_escaped(world.seed()));
  return json + R"("viewer":)" + json_string(links.to_site(viewer)) + '}';
}

std::string materials_json(const terrain::Terrain& terrain) {
  std::vector<std::string> items;
  for (const terrain::Material& material : terrain.materials()) {
    items.push_back(fmt::format(R"({{"name":{},"color":"{}"}})", json_string(material.name),
                                params::color_text(material.color)));
  }
  return fmt::format("[{}]", fmt::join(items, ","));
}

std::string view_json(const world::World& world) {
  const world::View view = world::suggest_view(world);
  return fmt::format(R"({{"lon":{},"lat":{},"zoom":{},"x":{},"z":{}}})", view.lon, view.lat,
                     view.zoom, math::x_of_longitude(view.lon), math::z_of_latitude(view.lat));
}

/// The members that the list and the metadata share.
std::string summary(const Links& links, const world::Definition& definition,
                    const std::string& seed) {
  const std::string& title = definition.title();
  const std::string name = links.world_id.starts_with('~') ? "Untitled" : links.world_id;
  return fmt::format(R"("id":{},"title":{},"seed":{},"surface":"{}","fingerprint":"{}")",
                     json_string(links.world_id), json_string(title.empty() ? name : title),
                     json_string(seed), definition.values()["surface"].text, links.fingerprint);
}

Plan plan_metadata(const std::shared_ptr<const world::World>& world, const Links& links) {
  return json_plan(world->terrain().cost() * world::view_samples, [world, links] {
    const terrain::Terrain& terrain = world->terrain();
    return fmt::format(
        R"({{{},"range":{},"sea_level":{},"view":{},"materials":{},"definition":{},"links":{}}})",
        summary(links, world->definition(), world->seed()), json_array(terrain.range()),
        terrain.sea_level(), view_json(*world), materials_json(terrain),
        world->definition().minimal_json(), links_json(links, *world));
  });
}

Plan plan_list(const Request& request) {
  std::vector<std::string> items;
  for (const EditionPtr& edition : request.planner.catalogue.list()) {
    const Links links = Planner::links(request.links().base, *edition, "");
    items.push_back(fmt::format(R"({{{},"url":{}}})",
                                summary(links, *edition->definition, edition->definition->seed()),
                                json_string(links.to_world(""))));
  }
  const Config& config = request.planner.config;
  const std::string body =
      fmt::format(R"({{"worlds":[{}],"default":{},"inline_worlds":{}}})", fmt::join(items, ","),
                  json_string(config.default_world), config.inline_worlds);
  Plan plan = json_plan(0, [body] { return std::string(body); });
  plan.key = body;
  plan.is_instant = true;
  return plan;
}

Plan plan_inline(const Request& request) {
  request.planner.check_inline_is_allowed();
  const Catalogue& catalogue = request.planner.catalogue;
  const EditionPtr edition = catalogue.make_inline(request.body);
  const params::Value& given = request.query["seed"];
  const std::string& seed = given.given ? given.text : edition->definition->seed();
  return plan_metadata(catalogue.compile(*edition, seed),
                       Planner::links(request.links().base, *edition, seed));
}

}  // namespace

void add_world_routes(Routes& routes) {
  routes.push_back({
      .pattern = "/worlds",
      .summary = "The worlds on offer, and which is the default.",
      .content_types = {json_type},
      .plan = plan_list,
  });
  routes.push_back({
      .method = Method::post,
      .pattern = "/worlds",
      .summary = "Checks a world file and gives its metadata, with an id that holds the world.",
      .query = {params::seed("seed", "Replaces the world's seed in the metadata and its links.")},
      .content_types = {json_type},
      .plan = plan_inline,
  });
  routes.push_back({
      .pattern = "",
      .in_world = true,
      .summary = "A world's metadata: range, materials, a suggested view, definition and links.",
      .content_types = {json_type},
      .plan = [](const Request& request) { return plan_metadata(request.world, request.links()); },
  });
}

}  // namespace knoll::server

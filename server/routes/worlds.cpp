// The list of worlds, each world's metadata and file, and making an inline id.
#include <fmt/format.h>

#include <algorithm>

#include "assets/assets.hpp"
#include "math/mercator.hpp"
#include "server/routes/json.hpp"
#include "server/routes/list.hpp"
#include "server/routing/planner.hpp"
#include "server/routing/target.hpp"
#include "world/view.hpp"

namespace knoll::server {
namespace {

Json links_json(const Links& links, const world::World& world) {
  std::vector<std::pair<std::string_view, std::string_view>> paths{
      {"self", ""},
      {"tilejson", "/tiles.json"},
      {"tiles", "/tiles/{z}/{x}/{y}.png"},
      {"vector", "/vector.json"},
      {"style", "/style.json"},
      {"chunks", "/chunks/{cx}/{cz}.png"},
      {"height", "/height"},
      {"cesium", "/cesium/layer.json"},
      {"gdal", "/gdal.xml"},
      {"bricks", "/bricks/{cx}/{cz}.json"},
  };
  const params::Value& file = world.definition().values();
  if (world.terrain().has_rivers()) {
    paths.emplace_back("downstream", "/downstream");
    paths.emplace_back("rivers", "/rivers/{cx}/{cz}.json");
  }
  if (file["objects"].given) paths.emplace_back("objects", "/objects/{cx}/{cz}.json");
  if (file["voxels"].given) {
    paths.emplace_back("voxels", "/voxels/{cx}/{cz}.json");
    if (file["voxels"]["worms"].given) paths.emplace_back("worms", "/worms/{cx}/{cz}.json");
  }
  Json json;
  for (const auto& [name, path] : paths) json[std::string(name)] = links.to_world(path);
  json["viewer"] = links.to_site(
      fmt::format("/#world={}&seed={}", url_escaped(links.world_id), url_escaped(world.seed())));
  return json;
}

Json materials_json(const terrain::Terrain& terrain) {
  Json items;
  for (const terrain::Material& material : terrain.materials()) {
    items.push_back({{"name", material.name}, {"color", params::color_text(material.color)}});
  }
  return items;
}

bool has_field(const terrain::Terrain& terrain, const std::string& name) {
  try {
    terrain.field(name);
    return true;
  } catch (const params::InputError&) {
    return false;
  }
}

/// The fields that this world has, with a weight for each material.
Json fields_json(const terrain::Terrain& terrain) {
  Json items;
  const auto offer = [&](const std::string& name, const std::string& help) {
    if (has_field(terrain, name)) items.push_back({{"name", name}, {"description", help}});
  };
  for (const terrain::NamedField& field : terrain::named_fields()) {
    if (field.kind != terrain::NamedField::Kind::weight) {
      offer(field.name, field.help);
      continue;
    }
    for (const terrain::Material& material : terrain.materials()) {
      offer("weight." + material.name, field.help);
    }
  }
  return items;
}

/// The path behind each digest in the definition, so that an editor can save a world file again.
Json files_json(const assets::Assets& assets) {
  Json paths;
  for (const assets::NamedFile& used : assets.files()) paths[used.file->digest] = used.name;
  return paths;
}

Json view_json(const world::View& view) {
  return {{"lon", view.lon},
          {"lat", view.lat},
          {"zoom", view.zoom},
          {"x", math::x_of_longitude(view.lon)},
          {"z", math::z_of_latitude(view.lat)}};
}

/// The members that the list and the metadata share.
Json summary(const Links& links, const world::World& world) {
  const std::string& title = world.definition().title();
  const std::string name = links.world_id.starts_with('~') ? "Untitled" : links.world_id;
  return {{"id", links.world_id},
          {"title", title.empty() ? name : title},
          {"seed", world.seed()},
          {"surface", world.definition().values()["surface"].text},
          {"fingerprint", links.fingerprint}};
}

Plan plan_metadata(const std::shared_ptr<const world::World>& world, const Links& links) {
  return json_plan(world::view_cost(*world), [world, links](const terrain::Call& call) {
    const terrain::Terrain& terrain = world->terrain();
    JsonObject reply;
    reply.add(summary(links, *world));
    reply.add({{"range", terrain.range()},
               {"sea_level", terrain.sea_level()},
               {"view", view_json(world::suggest_view(*world, call))},
               {"materials", materials_json(terrain)},
               {"fields", fields_json(terrain)}});
    reply.add_text("definition", world->definition().minimal_json());
    const assets::Assets& assets = world->definition().assets();
    if (!assets.files().empty()) reply.add({{"files", files_json(assets)}});
    reply.add({{"links", links_json(links, *world)}});
    return reply.finish();
  });
}

Plan plan_list(const Request& request) {
  // A longer list takes milliseconds to write, which a network thread cannot spare.
  constexpr std::size_t most_at_once = 100;
  const std::vector<EditionPtr> editions = request.planner.catalogue.list();
  const auto render = [editions, base = request.links().base,
                       &planner = request.planner](const terrain::Call&) {
    const Config& config = planner.config;
    Json worlds = Json::array();
    for (const EditionPtr& edition : editions) {
      const Links links = Planner::links(base, *edition, "");
      Json& entry = worlds.emplace_back(summary(links, edition->world));
      entry["url"] = links.to_world("");
      entry["bundled"] = !planner.catalogue.has_file(edition->id);
      for (const assets::NamedFile& used : edition->definition().assets().files()) {
        entry["digests"][used.name] = used.file->digest;
      }
    }
    const bool has_featured = std::ranges::any_of(
        editions, [&](const EditionPtr& edition) { return edition->id == config.featured_world; });
    return json_text({{"worlds", std::move(worlds)},
                      {"default", config.default_world},
                      {"featured", has_featured ? config.featured_world : config.default_world},
                      {"inline_worlds", config.inline_worlds}});
  };
  return {
      .content_type = json_type, .render = render, .is_instant = editions.size() <= most_at_once};
}

Plan plan_source(const Request& request) {
  // Comments may be private, so a server that does not offer editing does not show them.
  if (!request.planner.config.inline_worlds) {
    throw Problem(403,
                  "world files are not served while inline worlds are switched off; the world's "
                  "metadata has its definition");
  }
  const EditionPtr edition = request.planner.find_world(request.links().world_id, request.stop);
  return {.content_type = "text/plain", .render = [edition](const terrain::Call&) {
            return edition->source.empty() ? edition->definition().minimal_json() : edition->source;
          }};
}

Plan plan_inline(const Request& request) {
  request.planner.check_inline_is_allowed();
  const Catalogue& catalogue = request.planner.catalogue;
  const EditionPtr edition = catalogue.make_inline(request.body, request.stop);
  const std::string& seed = request.query["seed"].text;
  return plan_metadata(catalogue.compile(edition, seed, request.stop),
                       Planner::links(request.links().base, *edition, seed));
}

}  // namespace

void add_world_routes(Routes& routes) {
  routes.push_back({
      .pattern = "/worlds",
      .summary = "The worlds on offer, and which is the default.",
      .content_types = {json_type},
      .delivery = {.has_links = true, .lists_worlds = true},
      .plan = plan_list,
  });
  routes.push_back({
      .method = Method::post,
      .pattern = "/worlds",
      .summary = "Checks a world file and gives its metadata, with an id that holds the world.",
      .query = {params::seed("seed", "Replaces the world's seed in the metadata and its links.")},
      .content_types = {json_type},
      .delivery = {.has_links = true},
      .plan = plan_inline,
  });
  routes.push_back({
      .pattern = "",
      .in_world = true,
      .summary = "A world's metadata: range, materials, a suggested view, definition and links.",
      .content_types = {json_type},
      .delivery = {.has_links = true},
      .plan = [](const Request& request) { return plan_metadata(request.world, request.links()); },
  });
  routes.push_back({
      .pattern = "/source",
      .in_world = true,
      .summary = "The world's file as it was written, with its comments and its own seed.",
      .content_types = {"text/plain"},
      .delivery = {.has_links = true, .lists_worlds = true},
      .plan = plan_source,
  });
}

}  // namespace knoll::server

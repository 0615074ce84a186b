#include "server/routes/openapi.hpp"

#include <fmt/format.h>

#include <cctype>
#include <nlohmann/json.hpp>

#include "params/markdown.hpp"
#include "params/schema.hpp"
#include "server/config/build.hpp"

namespace knoll::server {
namespace {

using Json = nlohmann::ordered_json;
using params::Param;

constexpr std::string_view world_prefix = "/worlds/{id}";

constexpr const char* problem_response = R"({
  "description": "A fault, as RFC 9457 problem details.",
  "content": {"application/problem+json": {"schema": {
    "type": "object",
    "required": ["title", "status", "detail"],
    "properties": {
      "type": {"type": "string"}, "title": {"type": "string"},
      "status": {"type": "integer"}, "detail": {"type": "string"},
      "errors": {"type": "array", "items": {"type": "object", "properties": {
        "pointer": {"type": "string"}, "line": {"type": "integer"}, "detail": {"type": "string"}
      }}}}}}}})";

Json parameter(const Param& param, std::string_view place) {
  Json result{{"name", param.name},
              {"in", place},
              {"description", param.help},
              {"required", place == "path" || param.is_required},
              {"schema", Json::parse(params::schema_fragment(param))}};
  if (param.kind == params::Kind::numbers || param.kind == params::Kind::list) {
    result["explode"] = false;
  }
  return result;
}

/// The schema of world files as components, since OpenAPI has no `definitions`.
Json world_schemas() {
  std::string text = params::schema_document(world::description(), "knoll world");
  constexpr std::string_view from = "#/definitions/";
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos;) {
    text.replace(at, from.size(), "#/components/schemas/");
  }
  Json world = Json::parse(text);
  Json schemas = world.value("definitions", Json::object());
  world.erase("definitions");
  world.erase("$schema");
  schemas["world"] = std::move(world);
  return schemas;
}

/// As in get_worlds_id_tiles_z_x_y_ext.
std::string operation_id(std::string id, std::string_view path) {
  for (const char c : path) {
    if (std::isalnum(static_cast<unsigned char>(c)) != 0) {
      id += c;
    } else if (id.back() != '_') {
      id += '_';
    }
  }
  if (id.back() == '_') id.pop_back();
  return id;
}

void add_operation(Json& paths, const Endpoint& endpoint, std::string_view prefix) {
  const Route& route = endpoint.route;
  const std::string path = std::string(prefix) + route.pattern;
  const std::string method = route.method == Method::get ? "get" : "post";
  Json& operation = paths[path][method];
  operation["operationId"] = operation_id(method, path);
  operation["summary"] = route.summary;
  operation["tags"] = {!prefix.empty() ? "worlds" : route.in_world ? "default world" : "server"};
  Json& parameters = operation["parameters"] = Json::array();
  if (!prefix.empty()) {
    const Param id = params::text("id", 60000, "An id from GET /worlds or POST /worlds.");
    parameters.push_back(parameter(id, "path"));
  }
  for (const Param& param : route.path) parameters.push_back(parameter(param, "path"));
  for (const Param& param : route.query) parameters.push_back(parameter(param, "query"));
  if (route.method == Method::post) {
    operation["requestBody"]["required"] = true;
    operation["requestBody"]["content"]["application/json"]["schema"] =
        route.body.empty()
            ? Json{{"$ref", "#/components/schemas/world"}}
            : Json::parse(params::schema_fragment(params::object("body", route.body, "")));
  }
  Json& responses = operation["responses"];
  responses["200"]["description"] = route.summary;
  for (const std::string& type : route.content_types) {
    responses["200"]["content"][type] = Json::object();
  }
  responses["default"]["$ref"] = "#/components/responses/problem";
}

}  // namespace

std::string openapi_document(const Router& router, const std::string& base_url) {
  Json document;
  document["openapi"] = "3.1.0";
  document["info"]["title"] = "knoll";
  document["info"]["summary"] = "Seeded terrain as tiles, chunks, meshes and voxels.";
  document["info"]["version"] = version();
  document["servers"][0]["url"] = base_url;
  for (const Endpoint& endpoint : router.endpoints()) {
    const Route& route = endpoint.route;
    if (route.in_world) add_operation(document["paths"], endpoint, world_prefix);
    if (!route.pattern.empty()) add_operation(document["paths"], endpoint, "");
  }
  document["components"]["responses"]["problem"] = Json::parse(problem_response);
  document["components"]["schemas"] = world_schemas();
  return document.dump();
}

std::string routes_reference(const Router& router) {
  std::string page;
  for (const Endpoint& endpoint : router.endpoints()) {
    const Route& route = endpoint.route;
    page += fmt::format("\n## `{} {}{}`\n\n{}\n", route.method == Method::get ? "GET" : "POST",
                        route.in_world ? world_prefix : "", route.pattern, route.summary);
    std::vector<Param> all = params::joined(route.path, route.query);
    if (route.in_world) all.pop_back();  // the seed, which the page describes once
    if (!all.empty()) page += '\n' + params::markdown_table(all);
    if (!route.body.empty()) page += "\nThe JSON body:\n\n" + params::markdown_table(route.body);
  }
  return page;
}

}  // namespace knoll::server

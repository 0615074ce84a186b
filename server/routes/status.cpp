// Probes, metrics, and the server's descriptions of itself.
#include "server/routing/planner.hpp"

#include "params/schema.hpp"
#include "server/routes/json.hpp"
#include "server/routes/list.hpp"
#include "server/routes/openapi.hpp"

namespace knoll::server {
namespace {

constexpr const char* metrics_type = "text/plain; version=0.0.4; charset=utf-8";

Plan live_plan(std::string content_type, std::function<std::string()> render) {
  return {.content_type = std::move(content_type),
          .render = std::move(render),
          .is_volatile = true,
          .is_instant = true};
}

Plan plan_health(const Request& /*request*/) {
  return live_plan(json_type, [] { return R"({"status":"ok"})"; });
}

Plan plan_readiness(const Request& request) {
  if (!request.planner.is_ready()) throw Problem(503, "the server is shutting down");
  return plan_health(request);
}

Plan plan_metrics(const Request& request) {
  if (!request.planner.metrics) throw Problem(404, "only a running server has metrics");
  Plan plan = live_plan(metrics_type, request.planner.metrics);
  plan.gzip = Gzip::when_accepted;
  return plan;
}

Plan plan_schema(const Request& /*request*/) {
  return json_plan(0, [] { return params::schema_document(world::description(), "knoll world"); });
}

Plan plan_openapi(const Request& request) {
  return json_plan(0, [&router = request.planner.router, base = request.links().base] {
    return openapi_document(router, base);
  });
}

}  // namespace

void add_status_routes(Routes& routes) {
  const auto add = [&](const char* path, const char* type, Plan (*plan)(const Request&),
                       const char* summary) {
    routes.push_back({.pattern = path, .summary = summary, .content_types = {type}, .plan = plan});
  };
  add("/healthz", json_type, plan_health, "200 while the process answers.");
  add("/readyz", json_type, plan_readiness, "200 until the server starts to shut down, then 503.");
  add("/metrics", "text/plain", plan_metrics, "Metrics for Prometheus.");
  add("/world.schema.json", json_type, plan_schema, "The JSON Schema of world files.");
  add("/openapi.json", json_type, plan_openapi, "This API, in OpenAPI 3.1.");
}

}  // namespace knoll::server

// Probes, metrics, and the server's descriptions of itself.
#include "server/routing/planner.hpp"

#include "params/schema.hpp"
#include "server/routes/json.hpp"
#include "server/routes/list.hpp"
#include "server/routes/openapi.hpp"

namespace knoll::server {
namespace {

constexpr const char* metrics_type = "text/plain; version=0.0.4; charset=utf-8";

Plan plan_health(const Request& /*request*/) {
  return instant_plan(json_type, json_text({{"status", "ok"}}));
}

Plan plan_readiness(const Request& request) {
  if (!request.planner.is_ready()) throw Problem(503, "the server is shutting down");
  return plan_health(request);
}

Plan plan_metrics(const Request& request) {
  if (!request.planner.metrics) throw Problem(404, "only a running server has metrics");
  return instant_plan(metrics_type, request.planner.metrics());
}

Plan plan_schema(const Request& /*request*/) {
  return json_plan({}, [](const terrain::Call&) {
    return params::schema_document(world::description(), "knoll world");
  });
}

Plan plan_openapi(const Request& request) {
  return json_plan({}, [&router = request.planner.router, base = request.links().base](
                           const terrain::Call&) { return openapi_document(router, base); });
}

}  // namespace

void add_status_routes(Routes& routes) {
  const auto add = [&](const char* path, const char* type, Plan (*plan)(const Request&),
                       const Delivery& delivery, const char* summary) {
    routes.push_back({.pattern = path,
                      .summary = summary,
                      .content_types = {type},
                      .delivery = delivery,
                      .plan = plan});
  };
  const Delivery probe{.may_gzip = false, .is_volatile = true};
  add("/healthz", json_type, plan_health, probe, "200 while the process answers.");
  add("/readyz", json_type, plan_readiness, probe,
      "200 until the server starts to shut down, then 503.");
  add("/metrics", "text/plain", plan_metrics, {.is_volatile = true}, "Metrics for Prometheus.");
  add("/world.schema.json", json_type, plan_schema, {}, "The JSON Schema of world files.");
  add("/openapi.json", json_type, plan_openapi, {.has_links = true}, "This API, in OpenAPI 3.1.");
}

}  // namespace knoll::server

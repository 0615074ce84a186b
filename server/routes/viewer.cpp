// The viewer's page and the files it loads.
#include <algorithm>

#include "server/routes/list.hpp"
#include "server/web/assets.hpp"

namespace knoll::server {
namespace {

constexpr const char* content_policy =
    "default-src 'none'; script-src 'self'; worker-src 'self'; style-src 'self'; "
    "img-src 'self' data: blob:; connect-src 'self'; base-uri 'none'; form-action 'none'";

Plan plan_asset(std::string_view name) {
  const std::span<const Asset> assets = viewer_assets();
  if (assets.empty()) {
    throw Problem(404, "this build has no viewer; GET /worlds lists the worlds and their URLs");
  }
  const auto asset = std::ranges::find(assets, name, &Asset::name);
  if (asset == assets.end()) throw Problem(404, "the viewer has no file " + params::quote(name));
  return {.content_type = std::string(asset->content_type),
          .render = [gzip = asset->gzip](const terrain::Call&) { return std::string(gzip); },
          .headers = {{"Content-Security-Policy", content_policy}},
          .is_gzipped = true};
}

}  // namespace

void add_viewer_routes(Routes& routes) {
  routes.push_back({
      .pattern = "/",
      .summary = "The viewer and world editor.",
      .content_types = {"text/html"},
      .plan = [](const Request& /*request*/) { return plan_asset("index.html"); },
  });
  routes.push_back({
      .pattern = "/viewer/{file}",
      .summary = "A file that the viewer loads. The names change between releases.",
      .path = {params::text("file", 256, "The file's name.")},
      .content_types = {"text/javascript", "text/css", "image/svg+xml", "text/plain"},
      .plan = [](const Request& request) { return plan_asset(request.path["file"].text); },
  });
}

}  // namespace knoll::server

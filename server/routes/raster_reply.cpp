#include "server/routes/raster_reply.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "params/text.hpp"
#include "server/routes/json.hpp"

namespace knoll::server {
namespace {

using params::json_string;

std::string links_json(const Request& request, const std::string& stem) {
  const Links& links = request.links();
  std::vector<params::Setting> settings = given_settings(request.query);
  std::string json = R"({"self":)" + json_string(links.to_world(stem + ".json", settings));
  std::erase_if(settings,
                [](const params::Setting& setting) { return setting.first == "heights"; });
  std::vector<std::string> extensions = formats::raster_extensions();
  if (stem.starts_with("/chunks/")) extensions.emplace_back("glb");
  for (const std::string& extension : extensions) {
    const std::string url = links.to_world(fmt::format("{}.{}", stem, extension), settings);
    json += fmt::format(R"(,"{}":{})", extension, json_string(url));
  }
  return json + R"(,"world":)" + json_string(links.to_world("")) + '}';
}

std::string describe(const world::World& world, const formats::Raster& raster,
                     const std::string& links, bool with_heights) {
  const grid::Grid& grid = raster.grid;
  const formats::Band band = formats::sample_band(world.terrain(), raster, 0, grid.rows);
  const std::span<const float> heights(band.heights.get(), grid.size());
  const auto [low, high] = std::ranges::minmax(heights);
  const double mean = std::accumulate(heights.begin(), heights.end(), 0.0) / grid.size();
  std::string json = fmt::format(
      R"({{"min":{},"max":{},"mean":{},"bounds":{},"columns":{},"rows":{},"spacing":{},)"
      R"("step":{},"footprint":{},"range":{},"seed":{},"links":{})",
      double{low}, double{high}, mean, json_array(grid.bounds()), grid.columns, grid.rows,
      grid.spacing * world.terrain().ground_scale(grid.middle_z()), grid.spacing, raster.footprint,
      json_array(raster.range), json_string(world.seed()), links);
  if (!with_heights) return json + '}';
  json += R"(,"heights":[)";
  for (int row = 0; row < grid.rows; ++row) {
    json += json_array(heights.subspan(row * grid.columns, grid.columns));
    json += row + 1 < grid.rows ? "," : "]}";
  }
  return json;
}

}  // namespace

params::Param extension_param(const std::vector<std::string>& more) {
  std::vector<std::string> extensions = formats::raster_extensions();
  extensions.emplace_back("json");
  extensions.insert(extensions.end(), more.begin(), more.end());
  return params::choice("ext", std::move(extensions), "The format.");
}

std::vector<std::string> raster_content_types() {
  return {"image/png", "image/tiff", "application/octet-stream", json_type};
}

params::Param heights_flag() {
  return params::flag("heights", "Adds every height to the JSON, as a list of rows.");
}

Plan plan_raster(const Request& request, const formats::Raster& raster, const std::string& stem) {
  const double cost = raster.cost(request.world->terrain());
  if (raster.extension != "json") {
    return {formats::raster_content_type(raster.extension), cost,
            [raster, world = request.world] { return raster_file(world->terrain(), raster); }};
  }
  constexpr double cost_of_printing = 50;
  const bool with_heights = request.query["heights"].flag();
  return json_plan(cost + (with_heights ? cost_of_printing * raster.grid.size() : 0),
                   [=, world = request.world, links = links_json(request, stem)] {
                     return describe(*world, raster, links, with_heights);
                   });
}

}  // namespace knoll::server

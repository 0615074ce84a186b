// What the tile and chunk routes share: a grid of the ground as a file, or described in JSON.
#pragma once

#include <string>
#include <vector>

#include "formats/raster.hpp"
#include "server/routing/route.hpp"

namespace knoll::server {

/// Describes the path's "ext": json, the raster formats and `more`.
params::Param extension_param(const std::vector<std::string>& more = {});
std::vector<std::string> raster_content_types();

params::Param heights_flag();

Delivery raster_delivery(const Input& input);

/// A raster with no format is described in JSON. That links to each raster format and to `more`,
/// under `stem`: the request's path below its world, less the extension.
Plan plan_raster(const Request& request, const formats::Raster& raster, const std::string& stem,
                 const std::vector<std::string>& more = {});

}  // namespace knoll::server

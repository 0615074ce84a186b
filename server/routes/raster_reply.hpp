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

/// `stem` is the request's path under its world, less the extension, for the links in the JSON.
Plan plan_raster(const Request& request, const formats::Raster& raster, const std::string& stem);

}  // namespace knoll::server

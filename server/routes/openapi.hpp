// The routes, described for programs and for people.
#pragma once

#include <string>

#include "server/routing/router.hpp"

namespace knoll::server {

std::string openapi_document(const Router& router, const std::string& base_url);

/// A Markdown section for each route.
std::string routes_reference(const Router& router);

}  // namespace knoll::server

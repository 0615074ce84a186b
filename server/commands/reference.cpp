// knoll reference: the pages of the manual that are generated from descriptions.
#include <fmt/format.h>

#include <cerrno>
#include <cstdio>
#include <system_error>

#include "params/markdown.hpp"
#include "server/commands/command.hpp"
#include "server/config/config.hpp"
#include "server/routes/list.hpp"
#include "server/routes/openapi.hpp"

namespace knoll::server {
namespace {

int print_reference(const Invocation& invocation) {
  const std::string& page = invocation.operands.front();
  if (page == "world") {
    fmt::print("{}", params::markdown_reference(world::description()));
  } else if (page == "routes") {
    fmt::print("{}", routes_reference(Router(all_routes())).substr(1));
  } else if (page == "config") {
    fmt::print("{}", params::markdown_table(config_keys()));
  } else {
    throw params::InputError(
        "", fmt::format("unknown page {}; use world, routes or config", params::quote(page)));
  }
  if (std::fflush(stdout) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot write the output");
  }
  return 0;
}

}  // namespace

Command reference_command() {
  return {.name = "reference",
          .summary = "Print a reference page in Markdown: world, routes or config.",
          .operand = "PAGE",
          .run = print_reference};
}

}  // namespace knoll::server

// knoll check: validates world files.
#include <fmt/format.h>

#include "assets/folder_source.hpp"
#include "params/file.hpp"
#include "server/commands/command.hpp"
#include "server/config/config.hpp"
#include "server/worlds/limits.hpp"
#include "world/definition.hpp"

namespace knoll::server {
namespace {

int check(const Invocation& invocation) {
  const Config config = load_config(invocation.flags);
  int status = 0;
  for (const std::string& path : invocation.operands) {
    try {
      assets::FolderSource beside(path, config.max_raster_bytes);
      const world::Definition definition(params::read_whole_file(path, config.world_file.max_bytes),
                                         config.world_file, &beside);
      check_limits(definition.values(), config);
      fmt::print("{}: ok\n", path);
    } catch (const params::InputError& error) {
      for (const params::Fault& fault : error.faults()) {
        fmt::print(stderr, "{}\n", fault.describe(path));
      }
      status = 1;
    }
  }
  return status;
}

}  // namespace

Command check_command() {
  std::vector<params::Param> flags{config_file_flag()};
  for (params::Param& key : config_keys()) {
    if (key.name == "max_raster_mb") flags.push_back(std::move(key));
  }
  return {.name = "check",
          .summary = "Validate world files, giving the line and cause of each fault.",
          .flags = std::move(flags),
          .operand = "FILE",
          .takes_many_operands = true,
          .run = check};
}

}  // namespace knoll::server

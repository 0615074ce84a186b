// knoll check: validates world files.
#include <fmt/format.h>

#include "server/commands/command.hpp"
#include "server/config/file.hpp"
#include "world/definition.hpp"

namespace knoll::server {
namespace {

int check(const Invocation& invocation) {
  int status = 0;
  for (const std::string& path : invocation.operands) {
    try {
      const world::Definition definition(read_whole_file(path, params::FileLimits{}.max_bytes));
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
  return {.name = "check",
          .summary = "Validate world files, giving the line and cause of each fault.",
          .operand = "FILE",
          .takes_many_operands = true,
          .run = check};
}

}  // namespace knoll::server

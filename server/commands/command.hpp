// What a subcommand is. Flags are described like any other parameter, and --help comes from that.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "params/value.hpp"

namespace knoll::server {

struct Invocation {
  params::Value flags;
  std::vector<std::string> operands;
};

struct Command {
  std::string name;
  std::string summary;
  /// cache_mb is typed as --cache-mb, and output also as -o.
  std::vector<params::Param> flags = {};
  /// What the operands are called in --help; empty if there are none.
  std::string operand = {};
  bool takes_many_operands = false;
  /// Returns the exit status. An exception becomes one line on stderr: status 2 for
  /// params::InputError, whose pointers should then name flags, and 1 for any other.
  std::function<int(const Invocation&)> run;
};

Command check_command();
Command export_command();
Command get_command();
Command reference_command();
Command serve_command();

inline std::vector<Command> all_commands() {
  return {
      serve_command(), get_command(), export_command(), check_command(), reference_command(),
  };
}

}  // namespace knoll::server

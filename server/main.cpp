// The command line: turns each command's description into flags, then runs the one chosen.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <deque>

#include "math/simd.hpp"
#include "params/read.hpp"
#include "server/commands/command.hpp"
#include "server/config/build.hpp"

namespace knoll::server {
namespace {

constexpr int usage_status = 2;

std::string flag_name(std::string key) {
  std::ranges::replace(key, '_', '-');
  return "--" + key;
}

struct Subcommand {
  Command command;
  CLI::App* parser = nullptr;
  std::vector<std::string> operands = {};
};

void add_flag(CLI::App& parser, const params::Param& param) {
  const std::string names = (param.name == "output" ? "-o," : "") + flag_name(param.name);
  std::string help = param.help;
  if (!param.choices.empty()) help += " " + params::allowed(param) + ".";
  if (param.fallback && *param.fallback != "false") help += " [" + *param.fallback + "]";
  if (param.kind == params::Kind::flag) {
    const std::string negation = ",!" + flag_name("no_" + param.name);
    parser.add_flag(param.fallback == "true" ? names + negation : names)->description(help);
  } else {
    parser.add_option(names)->description(help)->type_name("VALUE")->take_all();
  }
}

params::Value read_flags(const Subcommand& chosen) {
  std::vector<params::Setting> settings;
  for (const params::Param& param : chosen.command.flags) {
    const std::vector<std::string>& given =
        chosen.parser->get_option(flag_name(param.name))->results();
    if (given.empty()) continue;
    // A repeated list adds up; for any other flag the last one wins.
    const bool is_list = param.kind == params::Kind::list;
    settings.emplace_back(param.name,
                          is_list ? fmt::format("{}", fmt::join(given, ",")) : given.back());
  }
  return params::read_settings(settings, params::object("flags", chosen.command.flags, ""));
}

/// Throws for the first argument that nothing took, with the nearest name that would do.
/// The names of flags have no dashes in front.
void refuse_extras(const CLI::App& parser, const std::vector<std::string>& names, bool are_flags) {
  const std::vector<std::string> extras = parser.remaining();
  if (extras.empty()) return;
  const std::string extra = extras.front().substr(0, extras.front().find('='));
  const bool is_flag = extra.starts_with('-');
  const auto near =
      params::nearest(extra.substr(std::min(extra.find_first_not_of('-'), extra.size())), names);
  const std::string hint = near && is_flag == are_flags
                               ? fmt::format("did you mean {}{}?", is_flag ? "--" : "", *near)
                               : "see --help";
  throw params::InputError("", fmt::format("unknown {} {}; {}", is_flag ? "flag" : "argument",
                                           params::quote(extra), hint));
}

int run(int argc, char** argv) {
  math::cap_simd_from_environment();
  CLI::App app("Seeded terrain as tiles, chunks, meshes and voxels.", "knoll");
  app.set_version_flag("--version", fmt::format("knoll {} (build {}, {})", version(), build_id(),
                                                math::simd_name()));
  app.allow_extras()->require_subcommand(0, 1);
  std::deque<Subcommand> subcommands;
  std::vector<std::string> command_names;
  for (const Command& command : all_commands()) {
    Subcommand& added = subcommands.emplace_back(Subcommand{command});
    added.parser = app.add_subcommand(command.name, command.summary);
    command_names.push_back(command.name);
    for (const params::Param& param : command.flags) add_flag(*added.parser, param);
    if (command.operand.empty()) continue;
    added.parser->add_option(command.operand, added.operands)->required()->type_name("");
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    throw params::InputError("", std::string(error.what()) + "; see --help");
  }
  refuse_extras(app, command_names, false);

  for (const Subcommand& chosen : subcommands) {
    if (!chosen.parser->parsed()) continue;
    std::vector<std::string> flag_names{"help"};
    for (const params::Param& flag : chosen.command.flags) {
      flag_names.push_back(flag_name(flag.name).substr(2));
    }
    refuse_extras(*chosen.parser, flag_names, true);
    if (chosen.operands.size() > 1 && !chosen.command.takes_many_operands) {
      throw params::InputError("", "give only one " + chosen.command.operand);
    }
    return chosen.command.run({read_flags(chosen), chosen.operands});
  }
  fmt::print(stderr, "{}", app.help());
  return usage_status;
}

}  // namespace
}  // namespace knoll::server

int main(int argc, char** argv) {
  using namespace knoll;
  try {
    return server::run(argc, argv);
  } catch (const params::InputError& error) {
    std::vector<params::Fault> faults = error.faults();
    for (params::Fault& fault : faults) {
      const bool names_a_flag = !fault.pointer.empty() && std::isalpha(fault.pointer[0]) != 0;
      if (names_a_flag) fault.pointer = server::flag_name(fault.pointer);
    }
    fmt::print(stderr, "knoll: {}\n", params::InputError(faults).what());
    return server::usage_status;
  } catch (const std::exception& error) {
    fmt::print(stderr, "knoll: {}\n", error.what());
    return 1;
  }
}

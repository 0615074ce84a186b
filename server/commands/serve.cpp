// knoll serve.
#include <fmt/format.h>
#include <malloc.h>
#include <sys/resource.h>

#include <csignal>
#include <cstdlib>

#include "math/simd.hpp"
#include "server/commands/command.hpp"
#include "server/config/build.hpp"
#include "server/config/cpus.hpp"
#include "server/http/server.hpp"
#include "server/routes/list.hpp"
#include "server/worlds/housekeeper.hpp"

namespace knoll::server {
namespace {

void prepare_process() {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  if (rlimit files{}; getrlimit(RLIMIT_NOFILE, &files) == 0) {
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
  }
  // A render's buffers stay with malloc between requests; mapping them afresh costs more than
  // filling them. The housekeeper hands back what lies unused.
  mallopt(M_MMAP_THRESHOLD, 4 << 20);
  mallopt(M_TRIM_THRESHOLD, 8 << 20);
}

Config settle_threads(Config config) {
  const int cpus = usable_cpus();
  if (config.threads == 0) config.threads = cpus;
  if (config.io_threads == 0) config.io_threads = (cpus + 3) / 4;
  return config;
}

int serve(const Invocation& invocation) {
  prepare_process();
  Planner planner(settle_threads(load_config(invocation.flags)), all_routes());
  const std::vector<std::string> loading = planner.load_worlds();
  try {
    planner.find_world(planner.config.default_world);
  } catch (const Problem& problem) {
    throw params::InputError("default_world", problem.what());
  }
  Log log(planner.config.access_log);
  Responder responder(planner, log);
  HttpServer server(responder, log);
  fmt::print("knoll {} is serving {}/ ({} render thread{}, {})\n", version(), server.url(),
             planner.config.threads, planner.config.threads == 1 ? "" : "s", math::simd_name());
  std::fflush(stdout);
  for (const std::string& line : loading) log.event(line);

  Housekeeper housekeeper(planner.folder, [&](std::string_view line) { log.event(line); });
  const bool is_drained = server.run([&] { housekeeper.hurry(); });
  if (!is_drained) log.event("stopping with requests unfinished");
  // A write to a stalled pipe cannot be interrupted, and a missed deadline allows no more waiting.
  if (!log.flush() || !is_drained) std::_Exit(0);
  return 0;
}

}  // namespace

Command serve_command() {
  return {.name = "serve",
          .summary = "Serve terrain over HTTP.",
          .flags = params::joined({config_file_flag()}, config_keys()),
          .run = serve};
}

}  // namespace knoll::server

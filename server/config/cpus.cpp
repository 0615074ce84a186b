#include "server/config/cpus.hpp"

#include <sched.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <thread>

namespace knoll::server {
namespace {

std::optional<int> quota_in(const std::string& folder) {
  double quota = 0;
  double period = 0;
  if (!(std::ifstream(folder + "/cpu.max") >> quota >> period)) {
    std::ifstream(folder + "/cpu.cfs_quota_us") >> quota;
    std::ifstream(folder + "/cpu.cfs_period_us") >> period;
  }
  if (quota <= 0 || period <= 0) return std::nullopt;
  return static_cast<int>(std::min(std::ceil(quota / period), 1e6));
}

}  // namespace

std::optional<int> cgroup_cpus(const std::string& root) {
  std::optional<int> cpus;
  std::ifstream memberships(root + "/proc/self/cgroup");
  // Each line is ID:CONTROLLERS:PATH, with no controllers under cgroup v2.
  for (std::string line; std::getline(memberships, line);) {
    const std::size_t first = line.find(':');
    const std::size_t second = line.find(':', first + 1);
    if (second == std::string::npos) continue;
    const std::string controllers = line.substr(first + 1, second - first - 1);
    const bool is_v1 = (',' + controllers + ',').find(",cpu,") != std::string::npos;
    if (!is_v1 && !controllers.empty()) continue;
    const std::string mount = root + (is_v1 ? "/sys/fs/cgroup/cpu" : "/sys/fs/cgroup");
    for (std::string path = line.substr(second + 1);; path.resize(path.rfind('/'))) {
      if (const auto quota = quota_in(mount + path)) cpus = std::min(*quota, cpus.value_or(*quota));
      if (path.find('/') == std::string::npos) break;
    }
  }
  return cpus;
}

int usable_cpus() {
  cpu_set_t mask;
  const int allowed = sched_getaffinity(0, sizeof mask, &mask) == 0
                          ? CPU_COUNT(&mask)
                          : static_cast<int>(std::thread::hardware_concurrency());
  return std::max(1, std::min(allowed, cgroup_cpus().value_or(allowed)));
}

}  // namespace knoll::server

// How many CPUs this process can keep busy.
#pragma once

#include <optional>
#include <string>

namespace knoll::server {

/// The tightest quota on this process's cgroup (v1 or v2) or any above it, rounded up to whole
/// CPUs. `root` is where /proc and /sys are found.
std::optional<int> cgroup_cpus(const std::string& root = "");

/// The smaller of that and the affinity mask's size.
int usable_cpus();

}  // namespace knoll::server

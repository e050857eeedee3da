#pragma once

#include <filesystem>
#include <optional>

namespace weft::process {

/// Returns the number of CPUs that the process may run on, but at most its CPU quota.
int default_threads();

/// Returns the lowest CPU quota of the process's cgroup (v1 or v2) and its ancestors, in CPUs and
/// rounded up, or nullopt if there is none. /proc and /sys are looked for under `root`.
std::optional<int> cpu_quota(const std::filesystem::path& root = "/");

}  // namespace weft::process

#pragma once

#include <filesystem>
#include <optional>

namespace weft::process {

/// One for each CPU that the process may run on, but no more than its CPU quota.
int default_threads();

/// The lowest quota of the process's cgroup (v1 or v2) and of those above it, in CPUs, rounded up.
/// /proc and /sys are looked for under `root`.
std::optional<int> cpu_quota(const std::filesystem::path& root = "/");

}  // namespace weft::process

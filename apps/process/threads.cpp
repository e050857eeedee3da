#include "process/threads.hpp"

#include <oneapi/tbb/info.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <limits>
#include <string>

namespace weft::process {
namespace {

namespace fs = std::filesystem;

constexpr double kNoQuota = std::numeric_limits<int>::max();

/// Returns a cgroup's own quota, in CPUs. The group may run for `quota` microseconds in each
/// `period`. An unlimited quota is written as "max" in cgroup v2, and as -1 in v1.
double quota_of_group(const fs::path& group) {
  double quota = 0;
  double period = 0;
  std::ifstream(group / "cpu.max") >> quota >> period;
  std::ifstream(group / "cpu.cfs_quota_us") >> quota;
  std::ifstream(group / "cpu.cfs_period_us") >> period;
  return quota > 0 && period > 0 ? quota / period : kNoQuota;
}

/// Returns the lowest quota of the mount point `group` and of each cgroup along `path` below it. In
/// a container, `path` may be the host's, and only the mount point may exist.
double lowest_quota(fs::path group, const fs::path& path) {
  double lowest = quota_of_group(group);
  for (const fs::path& part : path.relative_path())
    lowest = std::min(lowest, quota_of_group(group /= part));
  return lowest;
}

}  // namespace

int default_threads() {
  const int cpus = tbb::info::default_concurrency();
  return std::min(cpus, cpu_quota().value_or(cpus));
}

std::optional<int> cpu_quota(const fs::path& root) {
  double lowest = kNoQuota;
  std::ifstream groups(root / "proc/self/cgroup");
  // Each line is NUMBER:CONTROLLERS:PATH. The line for cgroup v2 lists no controllers.
  for (std::string number, controllers, path; std::getline(groups, number, ':') &&
                                              std::getline(groups, controllers, ':') &&
                                              std::getline(groups, path);) {
    const bool is_v2 = controllers.empty();
    if (is_v2 || ("," + controllers + ",").find(",cpu,") != std::string::npos)
      lowest = std::min(lowest, lowest_quota(root / "sys/fs/cgroup" / (is_v2 ? "" : "cpu"), path));
  }
  return lowest < kNoQuota ? std::optional(static_cast<int>(std::ceil(lowest))) : std::nullopt;
}

}  // namespace weft::process

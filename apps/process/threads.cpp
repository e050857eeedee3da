#include "process/threads.hpp"

#include <oneapi/tbb/info.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <limits>

#include "process/cgroups.hpp"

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

}  // namespace

int default_threads() {
  const int cpus = tbb::info::default_concurrency();
  return std::min(cpus, cpu_quota().value_or(cpus));
}

std::optional<int> cpu_quota(const fs::path& root) {
  double lowest = kNoQuota;
  for (const fs::path& group : cgroups_of("cpu", root))
    lowest = std::min(lowest, quota_of_group(group));
  return lowest < kNoQuota ? std::optional(static_cast<int>(std::ceil(lowest))) : std::nullopt;
}

}  // namespace weft::process

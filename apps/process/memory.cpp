#include "process/memory.hpp"

#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "process/cgroups.hpp"

namespace weft::process {

std::size_t available_memory(const std::filesystem::path& root) {
  auto lowest = static_cast<std::size_t>(::sysconf(_SC_PHYS_PAGES) * ::sysconf(_SC_PAGESIZE));
  for (const std::filesystem::path& group : cgroups_of("memory", root)) {
    for (const char* file : {"memory.max", "memory.limit_in_bytes"}) {
      // No limit is written as "max" in cgroup v2, and as a huge number in v1.
      if (std::size_t limit = 0; std::ifstream(group / file) >> limit)
        lowest = std::min(lowest, limit);
    }
  }
  return lowest;
}

}  // namespace weft::process

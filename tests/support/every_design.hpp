#pragma once

#include <fmt/ranges.h>
#include <gtest/gtest.h>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>

#include <string>
#include <vector>

#include <weft/cpu/target.hpp>
#include <weft/strategies/schedule.hpp>

namespace weft::testing {

/// Every combination of binning, balancing and compaction, with a grain that lets any batch split.
inline std::vector<Schedule> every_schedule() {
  std::vector<Schedule> schedules;
  for (const Binning& binning : alternates<Binning>()) {
    for (const Balancing& balancing : alternates<Balancing>()) {
      for (const Compaction& compaction : alternates<Compaction>()) {
        schedules.push_back(
            {.binning = binning, .balancing = balancing, .compaction = compaction, .grain = 1});
      }
    }
  }
  return schedules;
}

inline std::string describe(const Schedule& schedule) {
  return fmt::format("{}", schedule.settings());
}

template <class Body>
void on_every_target(Body body) {
  for (const std::string_view target : simd_targets()) {
    SCOPED_TRACE(target);
    use_simd_target(target);
    body();
  }
  use_simd_target(simd_targets().front());
}

/// Runs on this many threads, even if the machine has fewer cores.
template <class Body>
auto with_threads(int threads, Body body) {
  const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
  return tbb::task_arena(threads).execute(body);
}

}  // namespace weft::testing

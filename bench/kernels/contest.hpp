#pragma once

#include <benchmark/benchmark.h>
#include <oneapi/tbb/task_arena.h>

#include <functional>
#include <string>

#include <weft/core/counters.hpp>

namespace weft::bench {

/// One of several ways to do the same work. The report sets each entry of a contest against the
/// fastest of those whose name starts with "peer ".
struct Entry {
  std::string contest;
  std::string name;
  std::string unit;  ///< what a billion units of work a second are called
  double work = 0;   ///< in one run
  std::function<Counters()> run;
  std::function<bool()> is_right;  ///< asked after the runs
  int threads = 1;
};

inline void enter(const Entry& entry) {
  const auto measure = [entry](benchmark::State& state) {
    Counters counters;
    tbb::task_arena(entry.threads).execute([&] {
      while (state.KeepRunning()) counters = entry.run();
    });
    if (!entry.is_right()) return state.SkipWithError("wrong answer");
    state.SetLabel(entry.unit);
    state.counters["rate"] = {entry.work / 1e9, benchmark::Counter::kIsIterationInvariantRate};
    state.counters["occupancy"] = counters.occupancy();
  };
  benchmark::RegisterBenchmark((entry.contest + '|' + entry.name).c_str(), measure)->UseRealTime();
}

}  // namespace weft::bench

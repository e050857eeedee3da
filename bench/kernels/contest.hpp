// Registers kernel benchmarks with Google Benchmark. A contest is one piece of work, and its
// entries are the ways of doing it: Weft's, and those of peers (other libraries, or simpler
// methods).
#pragma once

#include <benchmark/benchmark.h>
#include <oneapi/tbb/task_arena.h>

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include <weft/core/counters.hpp>

namespace weft::bench {

/// One way to do a contest's work. A peer's entry is named "peer NAME", optionally followed by more
/// words for a variant. The report compares each of Weft's entries with each peer's fastest
/// variant.
struct Entry {
  std::string contest;
  std::string name;
  std::string unit;  ///< the name for a billion units of work per second, such as GCUPS
  double work = 0;   ///< the units of work in one run
  std::function<Counters()> run;
  std::function<bool()> is_right;  ///< checks the answer, after the runs
  int threads = 1;
  std::function<void()> prepare;  ///< before each run, and not timed
  bool races_threads = false;     ///< whether other entries of its contest use several threads
  std::function<double()> extra_memory;  ///< measures a run's working memory, over that of its data
};

/// A T that is constructed on first use, so that contests which are filtered out cost nothing.
template <class T>
class Lazy {
 public:
  template <class... Arguments>
  explicit Lazy(const Arguments&... arguments)
      : get_([made = std::make_shared<std::optional<T>>(), arguments...]() -> T& {
          return *made ? **made : made->emplace(arguments...);
        }) {}

  T* operator->() const { return &get_(); }

 private:
  std::function<T&()> get_;
};

inline void enter(const Entry& entry) {
  const auto measure = [entry](benchmark::State& state) {
    Counters counters;
    tbb::task_arena(entry.threads).execute([&] {
      while (state.KeepRunning()) {
        if (entry.prepare) {
          state.PauseTiming();
          entry.prepare();
          state.ResumeTiming();
        }
        counters = entry.run();
      }
    });
    if (!entry.is_right()) return state.SkipWithError("wrong answer");
    state.SetLabel(entry.unit);
    state.counters["rate"] = {entry.work / 1e9, benchmark::Counter::kIsIterationInvariantRate};
    state.counters["occupancy"] = counters.occupancy();
    if (entry.extra_memory) state.counters["extra_memory"] = entry.extra_memory();
  };
  auto* const registered =
      benchmark::RegisterBenchmark((entry.contest + '|' + entry.name).c_str(), measure);
  // One thread is timed by its CPU time, which other programs disturb less.
  if (entry.threads > 1 || entry.races_threads) registered->UseRealTime();
}

/// Registers an entry for a class with `run` and `is_right`. The object is constructed, with any
/// plans that it makes, before timing starts.
template <class Contestant, class... Arguments>
void enter_lazily(Entry entry, const Arguments&... arguments) {
  const Lazy<Contestant> contestant(arguments...);
  entry.run = [=] { return contestant->run(); };
  entry.is_right = [=] { return contestant->is_right(); };
  entry.prepare = [=] { benchmark::DoNotOptimize(contestant.operator->()); };
  enter(entry);
}

}  // namespace weft::bench

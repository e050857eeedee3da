#pragma once

#include <benchmark/benchmark.h>
#include <oneapi/tbb/task_arena.h>

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include <weft/core/counters.hpp>

namespace weft::bench {

/// One of several ways to do the same work. The report sets each entry of a contest against
/// each peer at its best: a peer's entries are named "peer", its one word, and any more.
struct Entry {
  std::string contest;
  std::string name;
  std::string unit;  ///< what a billion units of work a second are called
  double work = 0;   ///< in one run
  std::function<Counters()> run;
  std::function<bool()> is_right;  ///< asked after the runs
  int threads = 1;
  std::function<void()> prepare;  ///< before each run, and not timed
};

/// Made when it is first used, so that a run pays only for the contests that it holds.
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
  };
  benchmark::RegisterBenchmark((entry.contest + '|' + entry.name).c_str(), measure)->UseRealTime();
}

/// For a class with `run` and `is_right`. It is made, plans and all, before the clock starts.
template <class Contestant, class... Arguments>
void enter_lazily(Entry entry, const Arguments&... arguments) {
  const Lazy<Contestant> contestant(arguments...);
  entry.run = [=] { return contestant->run(); };
  entry.is_right = [=] { return contestant->is_right(); };
  entry.prepare = [=] { benchmark::DoNotOptimize(contestant.operator->()); };
  enter(entry);
}

}  // namespace weft::bench

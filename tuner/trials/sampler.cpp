#include "tuner/trials/sampler.hpp"

#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <map>

#include <weft/core/clock.hpp>
#include <weft/core/error.hpp>
#include <weft/cpu/target.hpp>
#include <weft/pipeline/placement.hpp>

#include "tuner/trials/statistics.hpp"

namespace weft::tuner {

Sampler::Sampler(const Candidate& candidate, const Workload& workload, const Registry& registry,
                 Objective objective)
    : candidate_(candidate), objective_(objective), trial_{.settings = candidate.settings} {
  if (objective == Objective::energy) {
    if (demand_of(candidate.design) != Device::cpu) meter_.add_gpu();
    if (meter_.empty()) throw Error("the CPU's energy cannot be measured: RAPL is not readable");
  }
  run_in_arena([&] {
    trial_.bytes = peak_bytes_of([&] {
      harness_ = workload.harness(candidate.design, registry);
      harness_->run();
    });
  });
  warm_up_ = harness_->report();
}

void Sampler::run_in_arena(const std::function<void()>& work) {
  if (simd_target() != candidate_.simd) {
    use_simd_target(candidate_.simd);
    simd_target();  // the first dispatch is slow
  }
  // Samplers with the same thread count share an arena, since oneTBB's workers are slow to move
  // from one arena to another.
  static std::map<int, tbb::task_arena> arenas;
  arenas.try_emplace(candidate_.threads, candidate_.threads).first->second.execute(work);
}

double Sampler::sample() {
  const double min_seconds = objective_ == Objective::energy ? meter_.min_seconds() : 1e-3;
  double runs = 0;
  double seconds = 0;
  double joules = 0;
  run_in_arena([&] {
    joules = meter_.joules_of([&] {
      const double start = now();
      while (seconds < min_seconds) {
        harness_->run();
        ++runs;
        seconds = now() - start;
      }
    });
  });
  runs_ += runs;
  joules_ += joules;
  times_.push_back(seconds / runs);
  const std::array costs{times_.back(), *trial_.bytes, std::max(joules / runs, 1e-9)};
  return trial_.samples.emplace_back(costs[static_cast<int>(objective_)]);
}

Trial Sampler::finish() {
  Report report = harness_->report();
  for (std::size_t i = 0; i < report.modules.size(); ++i) {
    report.modules[i].counters.time -= warm_up_.modules[i].counters.time;
    report.modules[i].counters.lanes.items -= warm_up_.modules[i].counters.lanes.items;
  }
  trial_.counters = counters_of(report, runs_);
  run_in_arena([&] { trial_.fault = harness_->check(); });
  if (!trial_.fault.empty())
    return {.settings = trial_.settings, .outcome = Outcome::wrong, .fault = trial_.fault};
  trial_.cost = median_of(trial_.samples);
  trial_.seconds = median_of(times_);
  if (!meter_.empty()) trial_.joules = joules_ / runs_;
  return trial_;
}

}  // namespace weft::tuner

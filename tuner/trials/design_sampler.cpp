#include "tuner/trials/design_sampler.hpp"

#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <ctime>
#include <map>
#include <utility>

#include <weft/core/clock.hpp>
#include <weft/core/error.hpp>
#include <weft/cpu/target.hpp>
#include <weft/pipeline/placement.hpp>

#include "tuner/store/statistics.hpp"

namespace weft::tuner {

DesignSampler::DesignSampler(Candidate candidate, const Workload& workload,
                             const Registry& registry, Objective objective)
    : candidate_(std::move(candidate)),
      objective_(std::move(objective)),
      trial_{.settings = candidate_.settings} {
  if (objective_ == Objective::energy) {
    if (demand_of(candidate_.design) != Device::cpu) meter_.add_gpu();
    if (meter_.empty()) throw Error("the CPU's energy cannot be measured: RAPL is not readable");
  }
  run_in_arena([&] {
    trial_.bytes = peak_bytes_of([&] {
      harness_ = workload.harness(candidate_.design, registry);
      harness_->run();
    });
  });
  warm_up_ = harness_->report();
}

void DesignSampler::run_in_arena(const std::function<void()>& work) {
  if (simd_target() != candidate_.simd) {
    use_simd_target(candidate_.simd);
    simd_target();  // the first dispatch is slow
  }
  // Samplers with the same thread count share an arena, since oneTBB's workers are slow to move
  // from one arena to another.
  static std::map<int, tbb::task_arena> arenas;
  arenas.try_emplace(candidate_.threads, candidate_.threads).first->second.execute(work);
}

double DesignSampler::sample(double min_seconds) {
  if (objective_ == Objective::energy) min_seconds = std::max(min_seconds, meter_.min_seconds());
  double runs = 0;
  double seconds = 0;
  double cpu_seconds = 0;
  double joules = 0;
  run_in_arena([&] {
    joules = meter_.joules_of([&] {
      const std::clock_t cpu_start = std::clock();
      const double start = now();
      while (seconds < min_seconds) {
        harness_->run();
        ++runs;
        seconds = now() - start;
      }
      cpu_seconds = static_cast<double>(std::clock() - cpu_start) / CLOCKS_PER_SEC;
    });
  });
  runs_ += runs;
  joules_ += joules;
  double cost = times_.emplace_back(seconds / runs);
  if (objective_ == Objective::cpu_time) cost = cpu_seconds / runs;
  if (objective_ == Objective::memory) cost = *trial_.bytes;
  if (objective_ == Objective::energy) cost = joules / runs;
  return trial_.samples.emplace_back(std::max(cost, kLeastCost));
}

Trial DesignSampler::finish() {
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

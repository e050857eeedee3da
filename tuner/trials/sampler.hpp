#pragma once

#include <memory>
#include <string>

#include <weft/pipeline/workload.hpp>

#include "tuner/store/trial.hpp"
#include "tuner/trials/meters.hpp"

namespace weft::tuner {

/// A point to be measured: its design, and the thread count and SIMD target to run it with.
struct Candidate {
  Settings settings;
  Design design;
  int threads = 1;
  std::string simd;
};

/// Takes repeated measurements of one candidate in this process, which must be a child of the
/// tuner, and makes a Trial of them.
class Sampler {
 public:
  /// Runs the batch once to warm up, which also measures peak memory. The arguments must outlive
  /// this.
  Sampler(const Candidate& candidate, const Workload& workload, const Registry& registry,
          Objective objective);

  /// Measures the objective once more, and returns the cost of one batch. A batch that is too short
  /// to measure is run several times.
  double sample();

  /// Checks the outputs, and returns the trial. Its cost is the median of the samples, so `sample`
  /// must have been called.
  Trial finish();

 private:
  void run_in_arena(const std::function<void()>& work);

  const Candidate& candidate_;
  const Objective objective_;
  EnergyMeter meter_;
  std::unique_ptr<Harness> harness_;
  Trial trial_;
  std::vector<double> times_;
  Report warm_up_;
  double runs_ = 0;  ///< batches run since the warm-up
  double joules_ = 0;
};

}  // namespace weft::tuner

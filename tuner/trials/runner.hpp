#pragma once

#include <memory>
#include <string>

#include <weft/pipeline/workload.hpp>

#include "tuner/store/trial.hpp"
#include "tuner/trials/meters.hpp"

namespace weft::tuner {

/// A point, and how to run it.
struct Candidate {
  Settings settings;
  Design design;
  int threads = 1;
  std::string simd;
};

/// Runs one candidate in this process, which must be a child, and fills in its trial.
class Runner {
 public:
  /// It warms up, and so finds the peak memory. The references must outlive it.
  Runner(const Candidate& candidate, const Workload& workload, const Registry& registry,
         Objective objective, const EnergyMeter& meter);

  /// Measures the objective once more. A short batch is run several times for that.
  double sample();

  /// Checks the outputs. The cost is the median of the samples, of which there must be one.
  Trial finish();

 private:
  void enter(const std::function<void()>& work);

  const Candidate& candidate_;
  const Objective objective_;
  const EnergyMeter& meter_;
  std::unique_ptr<Harness> harness_;
  Trial trial_;
  std::vector<double> times_;
  Report warm_up_;
  double runs_ = 0;  ///< since the warm-up
  double joules_ = 0;
};

}  // namespace weft::tuner

#pragma once

#include <memory>

#include "tuner/trials/design_executor.hpp"
#include "tuner/trials/meters.hpp"

namespace weft::tuner {

/// Samples one point of a design in this process, which must be a child of the tuner. A run is one
/// batch.
class DesignSampler final : public Sampler {
 public:
  /// Runs the batch once to warm up, which also measures peak memory. `workload` and `registry`
  /// must outlive this.
  DesignSampler(Candidate candidate, const Workload& workload, const Registry& registry,
                Objective objective);

  double sample(double min_seconds) override;

  /// Checks the outputs too.
  Trial finish() override;

 private:
  void run_in_arena(const std::function<void()>& work);

  const Candidate candidate_;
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

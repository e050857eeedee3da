#pragma once

#include <functional>
#include <optional>
#include <string>

#include <weft/pipeline/workload.hpp>

#include "tuner/trials/executor.hpp"

namespace weft::tuner {

/// A point to be measured: its design, and the thread count and SIMD target to run it with.
struct Candidate {
  Settings settings;
  Design design;
  int threads = 1;
  std::string simd;
};

/// Runs the points of a design on one workload, always in a child process, and checks their outputs
/// against the scalar references.
class DesignExecutor final : public Executor {
 public:
  struct Options {
    Objective objective;
    /// The time after which a trial counts as hung.
    std::optional<double> trial_seconds;
    /// The time taken to compute the reference answer. Without `trial_seconds`, the time limit is
    /// scaled from this until a trial has succeeded.
    double reference_seconds = 0;
  };

  /// `workload` and `registry` must outlive this. Throws if the objective cannot be measured here.
  DesignExecutor(const Workload& workload, const Registry& registry,
                 std::function<Candidate(const Settings&)> candidate_for, Options options);

  std::vector<Trial> supervise(std::span<const Settings> points, double extra_seconds,
                               const Work& work) override;
  std::unique_ptr<Sampler> start(const Settings& point) override;

 private:
  const Workload& workload_;
  const Registry& registry_;
  const std::function<Candidate(const Settings&)> candidate_for_;
  const Options options_;
  std::optional<double> first_trial_seconds_;  ///< of the first that succeeded
};

}  // namespace weft::tuner

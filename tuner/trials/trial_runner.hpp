// Measures candidates, always in a child process, on a machine whose speed drifts.
//
// To cancel the drift, each sample is paired with a sample of a baseline: a candidate whose cost is
// already fixed. A candidate's cost is the baseline's cost times the median ratio of the pairs.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "tuner/trials/sampler.hpp"

namespace weft::tuner {

/// The candidate whose samples are paired with those of the others.
struct Baseline {
  Candidate candidate;
  double cost;
};

class TrialRunner {
 public:
  struct Options {
    Objective objective = Objective::time;
    /// The time after which a trial counts as hung.
    std::optional<double> trial_seconds;
    /// The time taken to compute the reference answer. Without `trial_seconds`, the time limit is
    /// scaled from this until a trial has succeeded.
    double reference_seconds = 0;
  };

  /// `workload` and `registry` must outlive this. Throws if the objective cannot be measured here.
  TrialRunner(const Workload& workload, const Registry& registry, const Options& options);

  /// Measures one candidate. It takes fewer samples if the candidate clearly costs more than
  /// `best`, the lowest cost so far.
  Trial run_trial(const Candidate& candidate, const std::optional<Baseline>& baseline, double best);

  /// Samples the baseline and the challengers in turn, in several processes, for about `seconds`.
  /// Returns a trial for each, the baseline's first. Samples at the same index form a pair; a slow
  /// challenger has fewer samples. If the baseline fails, returns only the failed trials.
  std::vector<Trial> compare(const Baseline& baseline, std::span<const Candidate> challengers,
                             double seconds);

 private:
  using Work = std::function<std::vector<Trial>()>;

  /// Runs `work` in a child process with a time limit. If the child fails, every candidate gets
  /// that outcome.
  std::vector<Trial> supervise(std::span<const Candidate> candidates, double extra_seconds,
                               const Work& work) const;
  std::vector<Trial> sample_in_turn(std::span<const Candidate> candidates, double seconds);

  const Workload& workload_;
  const Registry& registry_;
  Options options_;
  double typical_seconds_;  ///< the duration of a typical trial, which scales the time limit
};

}  // namespace weft::tuner

// Measures points on a machine that is noisy, and whose speed drifts.
//
// To cancel the drift, each sample is paired with a sample of a baseline: a point whose cost is
// already fixed. A point's cost is the baseline's cost times the median ratio of the pairs. To
// outlast the noise, a sample repeats its point for as long as the baseline's samples need to
// agree.
#pragma once

#include <optional>
#include <random>
#include <span>
#include <vector>

#include "tuner/trials/executor.hpp"

namespace weft::tuner {

/// The point whose samples are paired with those of the others.
struct Baseline {
  Settings settings;
  double cost;
};

class TrialRunner {
 public:
  static constexpr double kMinSampleSeconds = 1e-3;
  static constexpr double kMaxSampleSeconds = 32e-3;

  struct Options {
    Objective objective;
    std::uint64_t seed = 1;
    /// The minimum length of a sample. By default it is chosen from the noise, up to the maximum.
    std::optional<double> sample_seconds;
    double max_sample_seconds = kMaxSampleSeconds;
  };

  /// `executor` must outlive this.
  TrialRunner(Executor& executor, Options options);

  /// Measures one point. It takes fewer samples if the point clearly costs more than `best`, the
  /// lowest cost so far.
  Trial run_trial(const Settings& point, const std::optional<Baseline>& baseline, double best);

  /// Takes rounds of samples: at least `min_rounds`, and then up to `max_rounds` within `seconds`.
  /// A round samples each point once, in a random order. The first point is the baseline. Returns a
  /// trial for each point. If the failure of one stopped all, that one has failed and the others
  /// have no samples.
  std::vector<Trial> sample_in_turn(std::span<const Settings> points, int min_rounds,
                                    int max_rounds, double seconds);

  /// The minimum length of a sample so far.
  double sample_seconds() const { return sample_seconds_.value_or(kMinSampleSeconds); }

  /// Sets the trial's cost, and the measure of the same kind.
  void set_cost(Trial& trial, double cost) const;

 private:
  void choose_sample_seconds(const Settings& baseline);
  Trial sample_alone(const Settings& point, int samples, double seconds);
  Trial sample_in_pairs(const Settings& point, const Baseline& baseline, double best);

  Executor& executor_;
  const Options options_;
  std::optional<double> sample_seconds_;
  std::mt19937_64 random_;
};

}  // namespace weft::tuner

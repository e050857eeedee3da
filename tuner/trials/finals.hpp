#pragma once

#include <optional>
#include <span>
#include <vector>

#include "tuner/trials/trial_runner.hpp"

namespace weft::tuner {

/// How long the finals take. The rounds that a verdict needs are taken whatever these say.
struct FinalsTime {
  double usual = 0;    ///< seconds for comparing all the finalists
  double patient = 0;  ///< seconds in all, while noise may hide a small gain
  double longest = 0;  ///< seconds in all, while a point seems to gain or may hide a large gain
  int max_rounds = 1000;
};

/// Compares the challengers with the baseline. They are sampled in rounds, a few rounds in each
/// process, and those that are clearly slower drop out. If noise then leaves the result open, the
/// others go on until it is decided or the time is up.
///
/// Returns a trial for each point, the baseline's first. Samples at the same index form a pair, and
/// a challenger that dropped out has fewer. If the baseline fails, returns only the failed trials,
/// with the baseline's first.
std::vector<Trial> run_finals(TrialRunner& runner, const Baseline& baseline,
                              std::span<const Settings> challengers, const FinalsTime& time);

}  // namespace weft::tuner

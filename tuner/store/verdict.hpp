// What a study has confirmed. Every command that names a winner or a gain takes it from here.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "tuner/store/statistics.hpp"
#include "tuner/store/trial.hpp"

namespace weft::tuner {

/// The result of one round of finals: whether any point beats the baseline, and by how much.
struct Verdict {
  struct Finalist {
    Trial trial;
    Ratio ratio;  ///< of its cost to the baseline's
  };

  Settings baseline;                ///< the default, or if that failed, the first point that ran
  std::vector<Finalist> finalists;  ///< the cheapest first, with the baseline among them

  /// `finals` are the trials of one round of finals, the baseline's first. There are no finalists
  /// if the baseline failed. The other functions need at least one.
  static Verdict of(std::span<const Trial> finals);

  /// Returns the cheapest finalist whose gain is confirmed, or else the baseline.
  const Finalist& winner() const;

  /// Returns the finalist with these settings, or null.
  const Finalist* find(const Settings& settings) const;

  /// Returns the ratio that predictions may rely on: the winner's as it was measured, and any
  /// other's weighed by its evidence. None is below the winner's.
  double trusted_ratio(const Finalist& finalist) const;

  /// If no gain is confirmed but noise may hide one of 5% or more, returns the greatest gain that
  /// the samples allow, which may be infinite.
  std::optional<double> hidden_gain() const;

  /// Returns the verdict in a sentence or two, without the winner's settings.
  std::string text() const;
};

/// Returns the verdict of each round of finals in the study, the latest first. A round is left out
/// if its baseline has failed since, and so is any finalist that has.
std::vector<Verdict> verdicts_of(const Study& study);

/// Returns the text of the study's latest verdict, or says that it has none.
std::string verdict_text(const Study& study);

}  // namespace weft::tuner

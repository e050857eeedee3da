#pragma once

#include <optional>
#include <span>
#include <vector>

#include "tuner/trials/executor.hpp"

namespace weft::tuner {

/// What a TuningSession tunes: a design on one input, or a program.
class Tunable {
 public:
  virtual ~Tunable() = default;

  /// Returns the study that its trials belong to, with no id and no trials.
  virtual Study study() const = 0;

  virtual const SearchSpace& space() const = 0;
  virtual Executor& executor() = 0;

  /// Returns the points to try first: the default, and then those that the user gave.
  virtual std::vector<Point> starts() const = 0;

  /// Returns the priors for a search. `others` are studies of the same name and objective.
  virtual std::vector<Prior> priors(const Study& study, std::span<const Study> others) const = 0;

  /// Returns points that are worth trying after the starts, and again in the finals.
  virtual std::vector<Settings> hints(const Study& /*study*/,
                                      std::span<const Study> /*others*/) const {
    return {};
  }

  /// Returns the point that this one has to be compared with, if that may not be the baseline.
  virtual std::optional<Settings> default_for(const Settings& /*point*/) const { return {}; }

  /// Builds a model of the costs, unless there is one, from a point that has run correctly. Returns
  /// true if it did, and then it may have added to the traits and has a new prior.
  virtual bool build_model(const Settings& /*point*/, Traits& /*traits*/) { return false; }

  /// Returns the model's time for the point, if there is a model.
  virtual std::optional<double> modelled(const Point& /*point*/) const { return {}; }
};

}  // namespace weft::tuner

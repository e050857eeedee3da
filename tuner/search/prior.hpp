#pragma once

#include <functional>
#include <limits>
#include <utility>
#include <vector>

#include "tuner/search/search_space.hpp"

namespace weft::tuner {

/// The cost of a point that failed to run, or gave a wrong answer.
inline constexpr double kFailed = std::numeric_limits<double>::infinity();

/// A point that was tried, and its measured cost.
struct Observation {
  Point point;
  double cost;  ///< above 0
};

/// An estimate of every point's speed, made before the search. The search relies on it only as far
/// as its own trials agree with it.
struct Prior {
  std::function<double(const Point&)> speed;  ///< relative: from 0, to about 1 for the best point
  /// Points of the search space that the search should always consider.
  std::vector<Point> suggestions;

  /// Makes a prior from trials on another input or machine. A point that was not tried there gets
  /// the mean speed of the nearest that were. The trials' points may lie outside `space`. At least
  /// one trial must have succeeded.
  static Prior of_trials(const SearchSpace& space, const std::vector<Observation>& trials);

  /// Makes a prior from a cost model. It evaluates the model at a few hundred random points to find
  /// the scale of the speeds.
  static Prior of_model(const SearchSpace& space, std::function<double(const Point&)> cost);

  /// Makes a prior from `prefer` clauses. `kept` returns how many of them a point does not break.
  static Prior of_preferences(std::size_t clauses, std::function<std::size_t(const Point&)> kept);
};

}  // namespace weft::tuner

#pragma once

#include <functional>
#include <limits>
#include <utility>
#include <vector>

#include "tuner/search/search_space.hpp"

namespace weft::tuner {

/// The cost of a point that did not run, or was wrong.
inline constexpr double kFailed = std::numeric_limits<double>::infinity();

struct Observation {
  Point point;
  double cost;  ///< above 0
};

/// An opinion of every point, which the search trusts as far as its own trials bear it out.
struct Prior {
  std::function<double(const Point&)> speed;  ///< from 0, to about 1 at the best
  std::vector<Point> favourites;              ///< in the territory

  /// From trials on another input or machine. A point that was not tried there gets the mean of the
  /// nearest that were. Points may lie outside the territory, and one trial must have succeeded.
  static Prior of_trials(const Territory& territory, const std::vector<Observation>& trials);

  /// From a model of the cost, which is asked about some hundreds of points.
  static Prior of_model(const Territory& territory, std::function<double(const Point&)> cost);
};

}  // namespace weft::tuner

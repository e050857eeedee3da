#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <weft/select/predictor.hpp>
#include <weft_designs/space.hpp>

#include "tuner/store/trial.hpp"

namespace weft::tuner {

/// The point of a design's space that has just these settings, if it has one.
std::optional<Point> point_in(const designs::Space& space, const Settings& settings);

/// The default point, as a table names it.
std::string default_line(const designs::Space& space);

/// What is known of a design on inputs like one that has not run.
struct Advice {
  struct Option {
    Point point;
    double slowdown;  ///< the logarithm of its forecast time, over the default's
  };

  struct Neighbour {
    std::string input;
    double distance;
    double weight;
    std::string winner;
  };

  std::string source;           ///< "store" or "shipped table"
  Point choice;                 ///< the default, unless another is worth the change
  std::vector<Option> options;  ///< the fastest first
  std::vector<Neighbour> neighbours;
};

/// Asks the studies, which are of one setup, if they know a similar input. If not, it asks the
/// table that is shipped for the design. Nothing, if neither has measured the space's default
/// point.
std::optional<Advice> advise(const designs::Space& space, std::span<const Study> studies,
                             const Traits& traits,
                             const std::function<double(const Point&)>& model = {});

}  // namespace weft::tuner

// Chooses a point for a new input, from earlier measurements of similar inputs.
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

/// Returns the point of a design's space that runs as these settings do, or nullopt.
std::optional<Point> point_in(const designs::Space& space, const Settings& settings);

struct MeasuredPoints {
  std::vector<std::size_t> indexes;  ///< of each point among the table's designs
  std::vector<Point> points;
};

/// Returns the table's designs that are points of `space`, with the default first if it is one.
MeasuredPoints measured_points(const designs::Space& space, const Table& table);

/// Returns the default point's settings as one line, which is how a Table names a design.
std::string default_line(const designs::Space& space);

/// A forecast of how a design's points will perform on an input that has not been measured.
struct Advice {
  struct Option {
    Point point;
    double slowdown;  ///< log(its forecast time / the default's)
  };

  /// A measured input that is similar to the new one.
  struct Neighbour {
    std::string input;
    double distance;
    double weight;
    std::string winner;
  };

  std::string source;           ///< "store" or "shipped table"
  Point choice;                 ///< the default, unless another is forecast to gain enough
  std::vector<Option> options;  ///< the fastest first
  std::vector<Neighbour> neighbours;
};

/// Forecasts from `studies`, which must share one Setup, if they include an input similar to
/// `traits`. Otherwise it uses the table that is shipped for the design. Returns nullopt if neither
/// can be used; each must have measured the space's default point. `model`, if given, returns the
/// machine model's time for a point.
std::optional<Advice> advise(const designs::Space& space, std::span<const Study> studies,
                             const Traits& traits,
                             const std::function<double(const Point&)>& model = {});

}  // namespace weft::tuner

// Forecasts the speed of a point from the k nearest trials.
//
// The neighbours' weights are kriging's, so that a cluster of like trials counts about once, and a
// forecast comes with its doubt. Two points are alike by
//
//   exp(-sum(weight of a facet * gap along it)) + kOffset + kSlope * sum(products of priors'
//   speeds)
//
// and what the neighbours forecast is the departure from the priors' mean. The facets' weights are
// not fitted but drawn, by a Metropolis chain, from those that explain the trials. A search that
// has wrongly come to think a parameter idle thus looks at it again.
#pragma once

#include <cstddef>
#include <random>
#include <span>
#include <vector>

namespace weft::tuner {

/// A point, as a forecast sees it.
struct Site {
  std::vector<float> place;     ///< on each facet
  std::vector<float> opinions;  ///< each prior's speed
};

class Forecaster {
 public:
  struct Known {
    const Site* site;
    double speed;  ///< 1 at the best
  };

  struct Belief {
    double speed;
    double doubt;  ///< its standard deviation
  };

  /// `shares` are what is expected of the facets' weights, before any trial.
  explicit Forecaster(std::span<const double> shares);

  /// Takes all the trials so far, the fastest first, and moves the chain on.
  void learn(const std::vector<Known>& trials, std::mt19937_64& random);

  Belief at(const Site& site) const;

 private:
  /// Logarithms of a weight for each facet, and then of the noise.
  using Guess = std::vector<double>;

  class Evidence;

  float distance(const Site& a, const Site& b) const;

  Guess usual_;
  Guess guess_;
  std::vector<float> weights_;
  double noise_ = 0;
  double variance_ = 1;
  double level_ = 0;  ///< the trials' mean departure from the priors
  std::vector<Known> trials_;
  std::vector<double> departures_;
  std::vector<float> likeness_;  ///< of each pair of trials
};

}  // namespace weft::tuner

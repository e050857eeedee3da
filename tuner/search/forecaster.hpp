// Forecasts the speed of a point from the k nearest trials.
//
// The neighbours are weighted by kriging (Gaussian-process regression), so a cluster of similar
// trials counts about once, and a forecast has a standard deviation. The covariance of points a, b
// is
//
//   exp(-sum over features(weight * squared distance)) + kOffset
//       + kSlope * sum over priors(speed of a * speed of b)
//
// and the quantity that is regressed is the residual: a trial's speed less the mean of the priors'
// speeds for it. The features' weights are not optimised, but sampled from their posterior by a
// Metropolis chain. So a parameter that wrongly seemed to have no effect is later tried again.
#pragma once

#include <cstddef>
#include <random>
#include <span>
#include <vector>

namespace weft::tuner {

/// A point in the form that the forecaster takes.
struct EncodedPoint {
  std::vector<float> features;      ///< from FeatureEncoding::encode
  std::vector<float> prior_speeds;  ///< the speed that each Prior gives the point
};

class Forecaster {
 public:
  struct Measurement {
    const EncodedPoint* point;
    double speed;  ///< relative: the fastest trial has 1
  };

  struct Estimate {
    double speed;
    double deviation;  ///< the standard deviation of `speed`
  };

  /// `shares` gives each feature's expected share of the total weight, before any trial.
  explicit Forecaster(std::span<const double> shares);

  /// Takes all the trials so far, sorted fastest first, and advances the Metropolis chain.
  void learn(const std::vector<Measurement>& trials, std::mt19937_64& random);

  Estimate at(const EncodedPoint& point) const;

 private:
  /// The logarithm of each feature's weight, followed by the logarithm of the noise variance.
  using Hyperparameters = std::vector<double>;

  class Likelihood;

  float distance(const EncodedPoint& a, const EncodedPoint& b) const;

  Hyperparameters prior_mean_;
  Hyperparameters current_;
  std::vector<float> weights_;
  double noise_ = 0;
  double variance_ = 1;
  double mean_residual_ = 0;  ///< subtracted from residuals_, which centres them
  std::vector<Measurement> trials_;
  std::vector<double> residuals_;
  std::vector<float> covariance_;  ///< a square matrix over trials_
};

}  // namespace weft::tuner

#include "tuner/search/forecaster.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include <weft/select/cholesky.hpp>

#include "tuner/search/feature_encoding.hpp"

namespace weft::tuner {
namespace {

constexpr std::size_t kNeighbours = 24;
/// The maximum number of trials that are kept as possible neighbours.
constexpr std::size_t kMaxKept = 512;
/// The maximum number of trials over which the likelihood is computed.
constexpr std::size_t kMaxInLikelihood = 96;
/// The number of Metropolis steps after each trial.
constexpr int kSteps = 24;

// The constant term of the covariance, and the weight of its term for the priors' speeds.
constexpr double kOffset = 1;
constexpr double kSlope = 4;

// The hyperparameters have log-normal priors with these medians. kLogDeviation is the standard
// deviation of their logarithms.
constexpr double kMedianWeights = 4;  ///< the sum over all features
constexpr double kMedianNoise = 0.01;
constexpr double kLogDeviation = 2;

double mean_of(const std::vector<float>& prior_speeds) {
  return std::reduce(prior_speeds.begin(), prior_speeds.end(), 0.0) /
         static_cast<double>(std::max<std::size_t>(prior_speeds.size(), 1));
}

/// Returns the part of two points' covariance that does not depend on their distance.
double trend(const EncodedPoint& a, const EncodedPoint& b) {
  return kOffset + kSlope * std::inner_product(a.prior_speeds.begin(), a.prior_speeds.end(),
                                               b.prior_speeds.begin(), 0.0);
}

/// Returns at most `limit` elements of `ranked`. Half are its first elements, and the others are
/// evenly spaced over the rest.
template <class T>
std::vector<T> thinned(const std::vector<T>& ranked, std::size_t limit) {
  if (ranked.size() <= limit) return ranked;
  const std::size_t head = limit / 2;
  std::vector<T> kept(limit);
  for (std::size_t i = 0; i < limit; ++i)
    kept[i] = ranked[i < head ? i : head + (i - head) * (ranked.size() - head) / (limit - head)];
  return kept;
}

}  // namespace

/// The likelihood of a fixed set of trials, as a function of the hyperparameters.
class Forecaster::Likelihood {
 public:
  struct Fit {
    double log_likelihood;
    double variance;
  };

  Likelihood(const std::vector<Measurement>& trials, std::vector<double> residuals)
      : residuals_(std::move(residuals)), distances_(trials.front().point->features.size()) {
    for (std::size_t i = 0; i < trials.size(); ++i) {
      for (std::size_t j = 0; j <= i; ++j) {
        const EncodedPoint& a = *trials[i].point;
        const EncodedPoint& b = *trials[j].point;
        trends_.push_back(trend(a, b));
        for (std::size_t f = 0; f < distances_.size(); ++f)
          distances_[f].push_back(FeatureEncoding::squared_distance(a.features[f], b.features[f]));
      }
    }
  }

  /// The overall variance is integrated out, under a prior that counts as kPseudoTrials trials.
  Fit evaluate(const Hyperparameters& parameters) const {
    constexpr double kPriorVariance = 1.0 / 16;
    constexpr double kPseudoTrials = 6;
    std::vector<float> distances(trends_.size());
    for (std::size_t f = 0; f < distances_.size(); ++f) {
      const auto weight = static_cast<float>(std::exp(parameters[f]));
      for (std::size_t i = 0; i < distances.size(); ++i) distances[i] += weight * distances_[f][i];
    }
    const std::size_t side = residuals_.size();
    std::vector<double> lower(side * side);
    for (std::size_t i = 0, pair = 0; i < side; ++i) {
      for (std::size_t j = 0; j <= i; ++j, ++pair)
        lower[i * side + j] = std::exp(-distances[pair]) + trends_[pair];
      lower[i * side + i] += std::exp(parameters.back());
    }
    cholesky::factor(lower, side);
    std::vector<double> whitened = residuals_;
    cholesky::solve(lower, whitened);
    const auto count = static_cast<double>(side) + kPseudoTrials;
    const double variance =
        (cholesky::dot(whitened, whitened.data()) + kPseudoTrials * kPriorVariance) / count;
    double log_likelihood = -count / 2 * std::log(variance);
    for (std::size_t i = 0; i < side; ++i) log_likelihood -= std::log(lower[i * side + i]);
    return {log_likelihood, variance};
  }

 private:
  std::vector<double> residuals_;
  std::vector<double> trends_;                 ///< for each pair of trials
  std::vector<std::vector<float>> distances_;  ///< indexed by feature, and then by pair
};

Forecaster::Forecaster(std::span<const double> shares) : weights_(shares.size()) {
  for (const double share : shares) prior_mean_.push_back(std::log(kMedianWeights * share));
  prior_mean_.push_back(std::log(kMedianNoise));
  current_ = prior_mean_;
}

void Forecaster::learn(const std::vector<Measurement>& trials, std::mt19937_64& random) {
  trials_ = thinned(trials, kMaxKept);
  const std::size_t count = trials_.size();
  residuals_.clear();
  for (const auto& [point, speed] : trials_)
    residuals_.push_back(speed - mean_of(point->prior_speeds));
  mean_residual_ = std::reduce(residuals_.begin(), residuals_.end()) / static_cast<double>(count);
  for (double& residual : residuals_) residual -= mean_residual_;

  // A preconditioned Crank-Nicolson proposal leaves the normal prior unchanged, so acceptance
  // depends only on the ratio of likelihoods.
  const Likelihood likelihood(thinned(trials_, kMaxInLikelihood),
                              thinned(residuals_, kMaxInLikelihood));
  Likelihood::Fit current_fit = likelihood.evaluate(current_);
  for (int step = 0; step < kSteps; ++step) {
    Hyperparameters proposal = current_;
    const std::size_t i = random() % proposal.size();
    proposal[i] = prior_mean_[i] + 0.6 * (proposal[i] - prior_mean_[i]) +
                  0.8 * kLogDeviation * std::normal_distribution()(random);
    const Likelihood::Fit fit = likelihood.evaluate(proposal);
    const double slack = std::exponential_distribution()(random);
    if (fit.log_likelihood + slack < current_fit.log_likelihood) continue;
    current_ = std::move(proposal);
    current_fit = fit;
  }

  for (std::size_t f = 0; f < weights_.size(); ++f)
    weights_[f] = static_cast<float>(std::exp(current_[f]));
  noise_ = std::exp(current_.back());
  variance_ = current_fit.variance;
  covariance_.resize(count * count);
  for (std::size_t i = 0; i < count; ++i) {
    for (std::size_t j = 0; j <= i; ++j) {
      const EncodedPoint& a = *trials_[i].point;
      const EncodedPoint& b = *trials_[j].point;
      covariance_[i * count + j] = covariance_[j * count + i] =
          static_cast<float>(std::exp(-distance(a, b)) + trend(a, b));
    }
  }
}

float Forecaster::distance(const EncodedPoint& a, const EncodedPoint& b) const {
  float sum = 0;
  for (std::size_t f = 0; f < weights_.size(); ++f)
    sum += weights_[f] * FeatureEncoding::squared_distance(a.features[f], b.features[f]);
  return sum;
}

Forecaster::Estimate Forecaster::at(const EncodedPoint& point) const {
  std::vector<std::pair<float, std::size_t>> nearest(trials_.size());
  for (std::size_t i = 0; i < nearest.size(); ++i)
    nearest[i] = {distance(point, *trials_[i].point), i};
  const std::size_t k = std::min(kNeighbours, nearest.size());
  std::ranges::nth_element(nearest, nearest.begin() + static_cast<std::ptrdiff_t>(k) - 1);

  std::vector<double> lower(k * k);
  std::vector<double> covariances(k);
  std::vector<double> residuals(k);
  for (std::size_t i = 0; i < k; ++i) {
    const auto [separation, trial] = nearest[i];
    for (std::size_t j = 0; j <= i; ++j)
      lower[i * k + j] = covariance_[trial * trials_.size() + nearest[j].second];
    lower[i * k + i] += noise_;
    covariances[i] = std::exp(-separation) + trend(point, *trials_[trial].point);
    residuals[i] = residuals_[trial];
  }
  cholesky::factor(lower, k);
  cholesky::solve(lower, covariances);
  cholesky::solve(lower, residuals);
  const double unexplained =
      1 + trend(point, point) + noise_ - cholesky::dot(covariances, covariances.data());
  return {
      mean_of(point.prior_speeds) + mean_residual_ + cholesky::dot(covariances, residuals.data()),
      std::sqrt(variance_ * std::max(unexplained, 1e-9))};
}

}  // namespace weft::tuner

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
constexpr std::size_t kMostKept = 512;    ///< trials that can be neighbours
constexpr std::size_t kMostWeighed = 96;  ///< trials that the chain must explain
constexpr int kSteps = 24;                ///< of the chain, for each trial

constexpr double kOffset = 1;
constexpr double kSlope = 4;

// Before any trial, the logarithms are normal around these.
constexpr double kUsualWeights = 4;  ///< of all facets together
constexpr double kUsualNoise = 0.01;
constexpr double kSpread = 2;

double mean_of(const std::vector<float>& opinions) {
  return std::reduce(opinions.begin(), opinions.end(), 0.0) /
         static_cast<double>(std::max<std::size_t>(opinions.size(), 1));
}

/// The part of two points' likeness that does not fade with distance.
double trend(const Site& a, const Site& b) {
  return kOffset +
         kSlope * std::inner_product(a.opinions.begin(), a.opinions.end(), b.opinions.begin(), 0.0);
}

/// The better half of what is kept, and an even spread of the others.
template <class T>
std::vector<T> thinned(const std::vector<T>& ranked, std::size_t most) {
  if (ranked.size() <= most) return ranked;
  const std::size_t head = most / 2;
  std::vector<T> kept(most);
  for (std::size_t i = 0; i < most; ++i)
    kept[i] = ranked[i < head ? i : head + (i - head) * (ranked.size() - head) / (most - head)];
  return kept;
}

}  // namespace

/// How well a guess explains some trials.
class Forecaster::Evidence {
 public:
  struct Verdict {
    double log_likelihood;
    double variance;
  };

  Evidence(const std::vector<Known>& trials, std::vector<double> departures)
      : departures_(std::move(departures)), gaps_(trials.front().site->place.size()) {
    for (std::size_t i = 0; i < trials.size(); ++i) {
      for (std::size_t j = 0; j <= i; ++j) {
        const Site& a = *trials[i].site;
        const Site& b = *trials[j].site;
        trends_.push_back(trend(a, b));
        for (std::size_t f = 0; f < gaps_.size(); ++f)
          gaps_[f].push_back(Facets::gap(a.place[f], b.place[f]));
      }
    }
  }

  /// The variance is integrated out, under a prior that is worth a few trials.
  Verdict weigh(const Guess& guess) const {
    constexpr double kUsualVariance = 1.0 / 16;
    constexpr double kWorth = 6;
    std::vector<float> distances(trends_.size());
    for (std::size_t f = 0; f < gaps_.size(); ++f) {
      const auto weight = static_cast<float>(std::exp(guess[f]));
      for (std::size_t i = 0; i < distances.size(); ++i) distances[i] += weight * gaps_[f][i];
    }
    const std::size_t side = departures_.size();
    std::vector<double> root(side * side);
    for (std::size_t i = 0, pair = 0; i < side; ++i) {
      for (std::size_t j = 0; j <= i; ++j, ++pair)
        root[i * side + j] = std::exp(-distances[pair]) + trends_[pair];
      root[i * side + i] += std::exp(guess.back());
    }
    cholesky::factor(root, side);
    std::vector<double> surprises = departures_;
    cholesky::solve(root, surprises);
    const auto count = static_cast<double>(side) + kWorth;
    const double variance =
        (cholesky::dot(surprises, surprises.data()) + kWorth * kUsualVariance) / count;
    double log_likelihood = -count / 2 * std::log(variance);
    for (std::size_t i = 0; i < side; ++i) log_likelihood -= std::log(root[i * side + i]);
    return {log_likelihood, variance};
  }

 private:
  std::vector<double> departures_;
  std::vector<double> trends_;            ///< of each pair
  std::vector<std::vector<float>> gaps_;  ///< by facet, and then by pair
};

Forecaster::Forecaster(std::span<const double> shares) : weights_(shares.size()) {
  for (const double share : shares) usual_.push_back(std::log(kUsualWeights * share));
  usual_.push_back(std::log(kUsualNoise));
  guess_ = usual_;
}

void Forecaster::learn(const std::vector<Known>& trials, std::mt19937_64& random) {
  trials_ = thinned(trials, kMostKept);
  const std::size_t count = trials_.size();
  departures_.clear();
  for (const auto& [site, speed] : trials_) departures_.push_back(speed - mean_of(site->opinions));
  level_ = std::reduce(departures_.begin(), departures_.end()) / static_cast<double>(count);
  for (double& departure : departures_) departure -= level_;

  // A Crank-Nicolson step keeps the normal prior, so only the likelihood decides.
  const Evidence evidence(thinned(trials_, kMostWeighed), thinned(departures_, kMostWeighed));
  Evidence::Verdict standing = evidence.weigh(guess_);
  for (int step = 0; step < kSteps; ++step) {
    Guess moved = guess_;
    const std::size_t i = random() % moved.size();
    moved[i] = usual_[i] + 0.6 * (moved[i] - usual_[i]) +
               0.8 * kSpread * std::normal_distribution()(random);
    const Evidence::Verdict verdict = evidence.weigh(moved);
    const double slack = std::exponential_distribution()(random);
    if (verdict.log_likelihood + slack < standing.log_likelihood) continue;
    guess_ = std::move(moved);
    standing = verdict;
  }

  for (std::size_t f = 0; f < weights_.size(); ++f)
    weights_[f] = static_cast<float>(std::exp(guess_[f]));
  noise_ = std::exp(guess_.back());
  variance_ = standing.variance;
  likeness_.resize(count * count);
  for (std::size_t i = 0; i < count; ++i) {
    for (std::size_t j = 0; j <= i; ++j) {
      const Site& a = *trials_[i].site;
      const Site& b = *trials_[j].site;
      likeness_[i * count + j] = likeness_[j * count + i] =
          static_cast<float>(std::exp(-distance(a, b)) + trend(a, b));
    }
  }
}

float Forecaster::distance(const Site& a, const Site& b) const {
  float sum = 0;
  for (std::size_t f = 0; f < weights_.size(); ++f)
    sum += weights_[f] * Facets::gap(a.place[f], b.place[f]);
  return sum;
}

Forecaster::Belief Forecaster::at(const Site& site) const {
  std::vector<std::pair<float, std::size_t>> nearest(trials_.size());
  for (std::size_t i = 0; i < nearest.size(); ++i)
    nearest[i] = {distance(site, *trials_[i].site), i};
  const std::size_t k = std::min(kNeighbours, nearest.size());
  std::ranges::nth_element(nearest, nearest.begin() + static_cast<std::ptrdiff_t>(k) - 1);

  std::vector<double> root(k * k);
  std::vector<double> pulls(k);
  std::vector<double> departures(k);
  for (std::size_t i = 0; i < k; ++i) {
    const auto [far, trial] = nearest[i];
    for (std::size_t j = 0; j <= i; ++j)
      root[i * k + j] = likeness_[trial * trials_.size() + nearest[j].second];
    root[i * k + i] += noise_;
    pulls[i] = std::exp(-far) + trend(site, *trials_[trial].site);
    departures[i] = departures_[trial];
  }
  cholesky::factor(root, k);
  cholesky::solve(root, pulls);
  cholesky::solve(root, departures);
  const double unexplained = 1 + trend(site, site) + noise_ - cholesky::dot(pulls, pulls.data());
  return {mean_of(site.opinions) + level_ + cholesky::dot(pulls, departures.data()),
          std::sqrt(variance_ * std::max(unexplained, 1e-9))};
}

}  // namespace weft::tuner

#include "tuner/store/statistics.hpp"

#include <algorithm>

namespace weft::tuner {

double median_of(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

/// This is a sequential sign test. Each ratio is above the true median with probability 1/2. If k
/// of n ratios are, then 2^n / ((n + 1) * choose(n, k)) is the likelihood ratio of a coin of
/// unknown bias against a fair one. It is a martingale, so by Ville's inequality the chance that it
/// ever reaches 1 / risk is at most the risk. The interval holds the values that stay below that.
Ratio Ratio::of(std::span<const double> samples, std::span<const double> baseline,
                std::size_t rivals) {
  const double risk = 0.01 / static_cast<double>(std::max<std::size_t>(rivals, 1));
  std::vector<double> ratios(std::min(samples.size(), baseline.size()));
  for (std::size_t i = 0; i < ratios.size(); ++i) ratios[i] = samples[i] / baseline[i];
  if (ratios.empty()) return {};
  std::ranges::sort(ratios);

  Ratio ratio{median_of(ratios)};
  const auto pairs = static_cast<double>(ratios.size());
  if (const std::size_t quarter = ratios.size() / 4; ratios.size() >= 5) {
    constexpr double kErrorOverRange = 0.93;  // for the interquartile range of normal noise
    const double range = std::log(ratios[ratios.size() - 1 - quarter] / ratios[quarter]);
    ratio.error = kErrorOverRange * range / std::sqrt(pairs);
  }
  double log_odds = pairs * std::log(2) - std::log(pairs + 1);
  for (std::size_t outside = 0; log_odds >= -std::log(risk); ++outside) {
    ratio.at_least = ratios[outside];
    ratio.at_most = ratios[ratios.size() - 1 - outside];
    log_odds -= std::log((pairs - static_cast<double>(outside)) / static_cast<double>(outside + 1));
  }
  return ratio;
}

double Ratio::weighed() const {
  if (!std::isfinite(error)) return std::max(median, 1.0);
  const double signal = std::pow(std::log(median), 2);
  return signal == 0 ? 1 : std::pow(median, signal / (signal + error * error));
}

}  // namespace weft::tuner

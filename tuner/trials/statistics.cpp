#include "tuner/trials/statistics.hpp"

#include <algorithm>
#include <cmath>

namespace weft::tuner {

double median_of(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

/// The bound comes from the sign test: each pair's ratio is above the true median with probability
/// 1/2.
Ratio Ratio::of(std::span<const double> samples, std::span<const double> baseline) {
  constexpr double kRisk = 0.01;
  std::vector<double> ratios(std::min(samples.size(), baseline.size()));
  for (std::size_t i = 0; i < ratios.size(); ++i) ratios[i] = samples[i] / baseline[i];
  std::ranges::sort(ratios, std::greater());

  Ratio ratio{median_of(ratios), HUGE_VAL};
  const auto pairs = static_cast<double>(ratios.size());
  // The probability that exactly `above` ratios exceed the true median.
  double exactly = std::exp2(-pairs);
  double risk = exactly;
  for (std::size_t above = 0; risk <= kRisk; ++above) {
    ratio.at_most = ratios[above];
    exactly *= (pairs - static_cast<double>(above)) / static_cast<double>(above + 1);
    risk += exactly;
  }
  return ratio;
}

}  // namespace weft::tuner

#include "align/search/significance.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>
#include <numeric>
#include <random>
#include <utility>

#include <weft/core/portable.hpp>
#include <weft/kernels/smith_waterman/smith_waterman.hpp>

#include "align/search/published.hpp"

namespace gpualign::search {
namespace {

using weft::sw::Scoring;

// Cheaper gaps lower lambda, and make alignments longer. Over NCBI's tables, the ratios of gapped
// to ungapped values follow two power laws.
constexpr double kPowerOfLambdaInLength = -4;
constexpr double kPowerOfLengthInVariance = 2.45;

/// The lowest ratio of gapped to ungapped lambda in those tables. Below it the power law for the
/// length gives alignments that are too long, so the length is taken at this ratio.
constexpr double kMinShareInTables = 0.63;

/// Below this fraction of the ungapped lambda, chance scores grow linearly with the sequences'
/// lengths and not with their logarithm, so there are no E-values.
constexpr double kMinShareOfLambda = 0.3;

constexpr std::size_t kSimulatedLength = 512;

struct Moments {
  double mean;
  double variance;
};

/// The greatest common divisor of all scores of random sequences.
int step_of(const Scoring& scoring, const std::vector<double>& background) {
  int step = std::gcd(scoring.gaps().open, scoring.gaps().extend);
  for (weft::sw::Symbol a = 0; a < scoring.symbols(); ++a) {
    for (weft::sw::Symbol b = 0; b < scoring.symbols(); ++b) {
      if (background[a] * background[b] > 0) step = std::gcd(step, scoring(a, b));
    }
  }
  return step;
}

/// The mean and variance of the best local scores of random pairs. Both are corrected for the fact
/// that scores are rounded down to multiples of `step_of`.
Moments moments_of_random_scores(const Scoring& scoring) {
  constexpr std::size_t kQueries = 64;
  constexpr std::size_t kPairs = 64 * kQueries;
  constexpr double kUrnSize = 4096;
  const std::vector<double> background = background_of(scoring);
  std::vector<weft::sw::Symbol> urn;
  for (weft::sw::Symbol symbol = 0; symbol < scoring.symbols(); ++symbol)
    urn.insert(urn.end(), std::lround(background[symbol] * kUrnSize), symbol);
  std::vector<weft::sw::Symbol> symbols((kQueries + kPairs) * kSimulatedLength);
  std::mt19937 random;
  for (weft::sw::Symbol& symbol : symbols) symbol = urn[random() % urn.size()];
  const auto sequence = [&](std::size_t i) {
    return std::span(symbols).subspan(i * kSimulatedLength, kSimulatedLength);
  };
  std::vector<weft::sw::Pair> pairs(kPairs);
  for (std::size_t i = 0; i < kPairs; ++i)
    pairs[i] = {sequence(i * kQueries / kPairs), sequence(kQueries + i)};

  double mean = 0;
  double squares = 0;
  for (const weft::sw::Alignment& alignment : weft::sw::align(pairs, {.scoring = scoring})) {
    mean += alignment.score / double{kPairs};
    squares += std::pow(alignment.score, 2) / double{kPairs};
  }
  const double step = step_of(scoring, background);
  return {mean + step / 2, std::max(squares - mean * mean - step * step / 12, 0.01)};
}

}  // namespace

Significance::Significance(const Ungapped& ungapped, const Gapped& gapped, weft::sw::GapCosts gaps)
    : ungapped_(ungapped),
      gapped_(gapped),
      gapped_variance_(ungapped.variance *
                       std::pow(gapped.length / ungapped.length, kPowerOfLengthInVariance)),
      gapless_score_(2 * gaps.of(1)) {}

std::optional<Significance> Significance::of(const Scoring& scoring) {
  if (const std::optional<Gapped> gapped = published_parameters(scoring))
    return Significance(Ungapped::of(scoring).value(), *gapped, scoring.gaps());
  return simulated(scoring);
}

/// The best scores follow a Gumbel distribution. Its variance gives the rate at which E falls with
/// the score, which is lambda plus the rate at which the area shrinks. Its mean then gives K.
std::optional<Significance> Significance::simulated(const Scoring& scoring) {
  constexpr int kRounds = 12;
  constexpr double kSamplingError = 0.02;
  const std::optional<Ungapped> ungapped = Ungapped::of(scoring);
  if (!ungapped) return std::nullopt;
  const auto [mean, variance] = moments_of_random_scores(scoring);
  const double rate = std::numbers::pi / std::sqrt(6 * variance);
  const double mode = mean - std::numbers::egamma / rate;  // the score at which E is 1

  Significance fit(*ungapped, {ungapped->lambda, 1, ungapped->length}, scoring.gaps());
  const auto area_at = [&](double score) {
    return fit.area(score, kSimulatedLength, kSimulatedLength);
  };
  for (int round = 0; round < kRounds; ++round) {
    double share = (rate - std::log(area_at(mean - 0.5) / area_at(mean + 0.5))) / ungapped->lambda;
    if (std::isnan(share) || share < kMinShareOfLambda) return std::nullopt;
    if (share > 1 - kSamplingError) share = 1;
    fit = {
        *ungapped,
        {share * ungapped->lambda, 1,
         std::pow(std::max(share, kMinShareInTables), kPowerOfLambdaInLength) * ungapped->length},
        scoring.gaps()};
  }
  fit.gapped_.k = std::exp(fit.gapped_.lambda * mode) / area_at(mode);
  // K is always below 1 where the theory holds.
  return fit.gapped_.k < 1.5 ? std::optional(fit) : std::nullopt;
}

double Significance::bits(int score) const {
  return (gapped_.lambda * score - std::log(gapped_.k)) / std::numbers::ln2;
}

double Significance::expected(int score, const SearchSize& size) const {
  const auto target = static_cast<double>(std::max<std::size_t>(size.target, 1));
  return area(score, static_cast<double>(size.query), target) * std::exp2(-bits(score)) *
         static_cast<double>(size.database) / target;
}

int Significance::min_score(double max_evalue, const SearchSize& size) const {
  constexpr int kBeyondAnyScore = 1 << 20;  // the E-value underflows to 0 far below this score
  const auto falls_short = [&](int score) { return expected(score, size) > max_evalue; };

  // The E-value falls by a little more than lambda nats for each point, which gives a close guess.
  const auto improved = [&](double score, double evalue) {
    const double step = std::log(evalue / max_evalue) / gapped_.lambda;
    return static_cast<int>(std::clamp(score + step, 1.0, double{kBeyondAnyScore}));
  };
  const int for_whole_area =
      improved(0, gapped_.k * static_cast<double>(size.query) * static_cast<double>(size.database));
  int low = improved(for_whole_area, expected(for_whole_area, size));
  int high = low + 1;
  for (int step = 1; low > 0 && !falls_short(low); step *= 2)
    high = std::exchange(low, std::max(low - step, 0));
  for (int step = 1; high < kBeyondAnyScore && falls_short(high); step *= 2)
    low = std::exchange(high, std::min(high + step, kBeyondAnyScore));
  return weft::first_where(low + 1, high, std::not_fn(falls_short));
}

std::size_t Significance::longest_by_chance(int score) const {
  const auto [mean, deviation] = length_at(score);
  return static_cast<std::size_t>(mean + 6 * deviation);
}

Significance::Length Significance::length_at(double score) const {
  const double gapless = std::min<double>(std::max(score, 1.0), gapless_score_);
  const double rest = std::max(score - gapless, 0.0);
  return {gapless * ungapped_.length + rest * gapped_.length,
          std::sqrt(gapless * ungapped_.variance + rest * gapped_variance_)};
}

double Significance::area(double score, double query, double target) const {
  const Length length = length_at(score);
  const auto chance_to_fit = [&](double letters) {
    return std::erfc((length.mean - letters) / length.deviation / std::numbers::sqrt2) / 2;
  };
  const auto mean_room = [&](double letters) {
    const double spare = letters - length.mean;
    const double density =
        std::exp(-std::pow(spare / length.deviation, 2) / 2) / std::sqrt(2 * std::numbers::pi);
    return std::max(spare * chance_to_fit(letters) + length.deviation * density, 0.0);
  };
  const double covariance =
      std::pow(length.deviation, 2) * chance_to_fit(query) * chance_to_fit(target);
  return mean_room(query) * mean_room(target) + covariance;
}

}  // namespace gpualign::search

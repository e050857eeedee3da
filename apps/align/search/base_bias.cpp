#include "align/search/base_bias.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <ranges>

namespace gpualign::search {

double at_content_of(weft::sw::Sequence bases) {
  constexpr double kEvenBases = 64;
  const auto count = [&](weft::sw::Symbol base) {
    return static_cast<double>(std::ranges::count(bases, base));
  };
  const double at = count(0) + count(3);  // the symbols are A, C, G, T and N
  return (at + kEvenBases / 2) / (at + count(1) + count(2) + kEvenBases);
}

BaseBias::BaseBias(const weft::sw::Scoring& scoring, const Ungapped& ungapped,
                   double query_at_content, double target_at_content) {
  const double chance_of_a_match =
      (query_at_content * target_at_content + (1 - query_at_content) * (1 - target_at_content)) / 2;
  const auto is_below_their_lambda = [&](std::int64_t ratio) {
    const double lambda = ungapped.lambda * static_cast<double>(ratio) / kRatioScale;
    return std::lerp(std::exp(lambda * scoring(0, 1)), std::exp(lambda * scoring(0, 0)),
                     chance_of_a_match) < 1;
  };
  const auto ratios = std::views::iota(int{kRatioScale / 4}, int{kRatioScale});
  const auto first_above = std::ranges::partition_point(ratios, is_below_their_lambda);
  lambda_ratio_ = first_above == ratios.end() ? kRatioScale : *first_above;
}

int BaseBias::needed_for(int wanted) const {
  const std::int64_t score =
      (wanted * kRatioScale - kRatioScale / 2 + lambda_ratio_ - 1) / lambda_ratio_;
  return static_cast<int>(std::min<std::int64_t>(score, std::numeric_limits<int>::max()));
}

}  // namespace gpualign::search

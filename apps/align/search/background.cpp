#include "align/search/background.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <string_view>

namespace gpualign::search {
namespace {

/// Robinson and Robinson's frequencies of the amino acids per 100,000 residues, which BLAST also
/// assumes.
constexpr std::string_view kAminoAcids = "ACDEFGHIKLMNPQRSTVWY";
constexpr std::array kAminoAcidCounts{7805, 1925, 5364, 6295, 3856, 7377, 2199, 5142, 5744, 9019,
                                      2243, 4487, 5203, 4264, 5129, 7120, 5841, 6441, 1330, 3216};

}  // namespace

bool scores_nucleotides(const weft::sw::Scoring& scoring) {
  return scoring.letters().find_first_not_of("ACGTUBDHKMNRSVWXY*") == std::string::npos;
}

std::vector<double> background_of(const weft::sw::Scoring& scoring) {
  const auto count_of = [&](char letter) {
    if (scores_nucleotides(scoring))
      return std::string_view("ACGTU").find(letter) != std::string_view::npos ? 1 : 0;
    const std::size_t place = kAminoAcids.find(letter);
    return place == std::string_view::npos ? 0 : kAminoAcidCounts[place];
  };
  std::vector<double> frequencies(scoring.symbols());
  std::ranges::transform(scoring.letters(), frequencies.begin(), count_of);
  if (std::ranges::max(frequencies) == 0) std::ranges::fill(frequencies, 1);
  const double total = std::accumulate(frequencies.begin(), frequencies.end(), 0.0);
  for (double& frequency : frequencies) frequency /= total;
  return frequencies;
}

/// Lambda is the positive root of: the mean of exp(lambda * score) over random pairs is 1. Each
/// pair's term in that mean is its frequency in chance alignments.
std::optional<Ungapped> Ungapped::of(const weft::sw::Scoring& scoring) {
  const std::vector<double> background = background_of(scoring);
  const auto moment = [&](double lambda, int power) {
    double sum = 0;
    for (weft::sw::Symbol a = 0; a < scoring.symbols(); ++a) {
      for (weft::sw::Symbol b = 0; b < scoring.symbols(); ++b) {
        const double score = scoring(a, b);
        sum += background[a] * background[b] * std::exp(lambda * score) * std::pow(score, power);
      }
    }
    return sum;
  };
  double low = 1e-4;
  double high = 5;
  if (moment(low, 0) >= 1 || moment(high, 0) <= 1) return std::nullopt;
  while (high - low > 1e-8) {
    const double middle = (low + high) / 2;
    (moment(middle, 0) < 1 ? low : high) = middle;
  }
  const double gain = moment(low, 1);
  return Ungapped{low, 1 / gain, (moment(low, 2) - gain * gain) / std::pow(gain, 3)};
}

}  // namespace gpualign::search

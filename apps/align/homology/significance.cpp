#include "align/homology/significance.hpp"

#include <strings.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <random>

#include <weft/core/error.hpp>
#include <weft/core/text.hpp>
#include <weft/kernels/smith_waterman/smith_waterman.hpp>

#include "align/io/printable.hpp"

namespace gpualign::homology {
namespace {

using weft::sw::Scoring;

struct Published {
  const char* matrix;
  weft::sw::GapCosts gaps;
  Significance significance;
};

constexpr std::array kPublished{
    Published{"BLOSUM62", {11, 1}, {0.267, 0.041}}, Published{"BLOSUM45", {15, 2}, {0.203, 0.041}},
    Published{"BLOSUM50", {13, 2}, {0.193, 0.035}}, Published{"BLOSUM80", {10, 1}, {0.299, 0.071}},
    Published{"BLOSUM90", {10, 1}, {0.290, 0.075}}, Published{"PAM30", {9, 1}, {0.294, 0.11}},
    Published{"PAM70", {10, 1}, {0.291, 0.091}},    Published{"PAM250", {14, 2}, {0.182, 0.024}}};

/// Each letter of the scoring that is common in nature, about as often in a hundred as there.
std::string urn_of(const Scoring& scoring) {
  if (scoring.is_dna()) return "ACGT";
  std::string urn =
      "AAAAAAAACCDDDDDEEEEEEFFFFGGGGGGGHHIIIIIKKKKKKLLLLLLLLLMMNNNNPPPPPQQQQRRRRRSSSSSSSTTTTTTVVVVV"
      "VWYYY";
  std::erase_if(urn,
                [&](char letter) { return scoring.letters().find(letter) == std::string::npos; });
  return urn.empty() ? scoring.letters() : urn;
}

bool scores_alike(const Scoring& a, const Scoring& b) {
  return a.letters() == b.letters() &&
         std::ranges::all_of(a.encode(a.letters()), [&](weft::sw::Symbol row) {
           return std::equal(a.row(row), a.row(row) + a.symbols(), b.row(row));
         });
}

}  // namespace

Significance Significance::of(const Scoring& scoring) {
  for (const auto& [matrix, gaps, significance] : kPublished) {
    if (gaps.open == scoring.gaps().open && gaps.extend == scoring.gaps().extend &&
        scores_alike(scoring, Scoring::protein(matrix)))
      return significance;
  }
  return simulate(scoring);
}

/// The best scores follow Gumbel's law, whose variance gives lambda, and whose mean then gives K.
Significance Significance::simulate(const Scoring& scoring) {
  constexpr std::size_t kSequences = 48;  // on each side
  constexpr std::size_t kLength = 512;
  const std::vector<weft::sw::Symbol> urn = scoring.encode(urn_of(scoring));
  std::vector<weft::sw::Symbol> symbols(2 * kSequences * kLength);
  std::mt19937 random;
  for (weft::sw::Symbol& symbol : symbols) symbol = urn[random() % urn.size()];
  const auto sequence = [&](std::size_t i) {
    return std::span(symbols).subspan(i * kLength, kLength);
  };
  std::vector<weft::sw::Pair> pairs(kSequences * kSequences);
  for (std::size_t i = 0; i < pairs.size(); ++i)
    pairs[i] = {sequence(i / kSequences), sequence(kSequences + i % kSequences)};

  double mean = 0;
  double squares = 0;
  for (const weft::sw::Alignment& alignment : weft::sw::align(pairs, {.scoring = scoring})) {
    mean += alignment.score / static_cast<double>(pairs.size());
    squares += std::pow(alignment.score, 2) / static_cast<double>(pairs.size());
  }
  // Scores are rounded down, which takes 1/2 from their mean and adds 1/12 to their variance.
  const double lambda =
      std::numbers::pi / std::sqrt(6 * std::max(squares - mean * mean - 1.0 / 12, 0.1));
  return {lambda,
          std::min(std::exp(lambda * (mean + 0.5) - std::numbers::egamma) / (kLength * kLength),
                   1e100)};
}

double Significance::bits(int score) const {
  return (lambda * score - std::log(k)) / std::numbers::ln2;
}

double Significance::expected(int score, double cells) const {
  return cells * std::exp2(-bits(score));
}

int Significance::least_score(double most_expected, double cells) const {
  return static_cast<int>(
      std::clamp(std::ceil(std::log(k * std::max(cells, 1.0) / most_expected) / lambda), 1.0, 1e9));
}

Scoring protein_scoring(const std::string& matrix, std::optional<int> open,
                        std::optional<int> extend) {
  const auto* const named = std::ranges::find_if(kPublished, [&](const Published& each) {
    return strcasecmp(each.matrix, matrix.c_str()) == 0;
  });
  const weft::sw::GapCosts usual = (named == kPublished.end() ? kPublished.front() : *named).gaps;
  const weft::sw::GapCosts gaps{open.value_or(usual.open), extend.value_or(usual.extend)};
  if (named != kPublished.end()) return Scoring::protein(named->matrix, gaps);
  try {
    return Scoring::from_matrix(weft::contents_of(matrix), gaps);
  } catch (const weft::Error& error) {
    throw weft::Error(
        "--matrix {}: {} (built in: BLOSUM45, 50, 62, 80 and 90, and PAM30, 70 and 250)",
        printable_path(matrix), error.what());
  }
}

}  // namespace gpualign::homology

#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>

#include <weft/kernels/smith_waterman/scoring.hpp>

namespace gpualign {

/// The scores of long reads, with two-piece affine gaps as in minimap2. A gap takes the lesser of
/// two affine costs, so that a long gap is not split into several.
struct TwoPieceScores {
  static constexpr int kAmbiguous = 1;  ///< the cost of a column with an N
  static constexpr std::string_view kTooLarge =
      "the scores are too large for long reads: scale them down";

  int match = 2;
  int mismatch = 4;
  weft::sw::Gaps gaps{{4, 2}};
  weft::sw::Gaps long_gaps{{24, 1}};

  bool operator==(const TwoPieceScores&) const = default;

  constexpr int of_gap(weft::sw::Edit gap, std::int64_t length) const {
    return std::min(gaps[gap].of(length), long_gaps[gap].of(length));
  }
  constexpr int of_pair(weft::sw::Symbol a, weft::sw::Symbol b) const {
    if (std::max(a, b) == weft::sw::Scoring::kAmbiguousBase) return -kAmbiguous;
    return a == b ? match : -mismatch;
  }

  /// Whether the score differences between neighbouring DP cells fit in a signed byte.
  constexpr bool fit_a_byte() const {
    const weft::sw::GapCosts first = gaps.most();
    const weft::sw::GapCosts second = long_gaps.most();
    const int max_cost =
        std::max(first.open, second.open) + std::max({mismatch, first.extend, second.extend});
    return std::max(match + std::min(first.of(1), second.of(1)), max_cost) <= INT8_MAX;
  }

  /// Throws unless `fit_a_byte()`.
  void check() const;
};

}  // namespace gpualign

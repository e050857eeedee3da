#pragma once

#include <algorithm>
#include <cstdint>

#include <weft/kernels/smith_waterman/scoring.hpp>

namespace gpualign {

/// The scores of long reads, with two-piece affine gaps as in minimap2. A gap takes the lesser of
/// two affine costs, so that a long gap is not split into several.
struct TwoPieceScores {
  static constexpr int kAmbiguous = 1;  ///< the cost of a column with an N

  int match = 2;
  int mismatch = 4;
  weft::sw::GapCosts gaps{4, 2};
  weft::sw::GapCosts long_gaps{24, 1};

  bool operator==(const TwoPieceScores&) const = default;

  constexpr int of_gap(std::int64_t length) const {
    return std::min(gaps.of(length), long_gaps.of(length));
  }
  constexpr int of_pair(weft::sw::Symbol a, weft::sw::Symbol b) const {
    if (std::max(a, b) == weft::sw::Scoring::kAmbiguousBase) return -kAmbiguous;
    return a == b ? match : -mismatch;
  }

  /// Throws unless the score differences between neighbouring DP cells fit in a signed byte.
  void check() const;
};

}  // namespace gpualign

// Classifies the region between two anchors of a chain, called a gap, by its shift of diagonal and
// by the number of DP cells needed to align it.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdlib>

#include "align/chaining/local_matches.hpp"

namespace gpualign {

/// The maximum number of cells in a gap that is aligned. This bounds the memory for one gap.
inline constexpr std::int64_t kMaxGapCells = std::int64_t{1} << 25;

/// A gap of at most this many cells is cheap to align.
inline constexpr std::int64_t kCheapGapCells = kMaxGapCells / 16;

/// A shift of diagonal that sequencing errors seldom cause.
inline constexpr Position kLargeShift = 16;

constexpr Position shift_between(const Anchor& left, const Anchor& right) {
  return right.diagonal() - left.diagonal();
}

/// Whether two anchors differ in diagonal by more than the errors between them explain.
WEFT_PORTABLE inline bool is_a_long_gap(const Anchor& left, const Anchor& right) {
  const Position between = std::max<Position>(Region::between(left, right).shorter_side(), 0);
  return std::abs(shift_between(left, right)) >= kLargeShift + between / 16;
}

/// Whether to align a gap, or else break the chain there. A gap that is not cheap has already been
/// searched for local matches. If it is still long in both sequences, and the two lengths differ
/// much, the alignment would be cut there anyway.
constexpr bool is_worth_aligning(const Region& gap) {
  if (gap.shorter_side() <= 0 || gap.cells() <= kCheapGapCells) return true;
  return gap.cells() <= kMaxGapCells && (gap.shorter_side() <= 2 * LocalMatches::kFarthest ||
                                         4 * gap.longer_side() <= 5 * gap.shorter_side());
}

}  // namespace gpualign

// What lies between two anchors of a chain, and how much work it is to align.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdlib>

#include "align/chaining/local_matches.hpp"

namespace gpualign {

/// The most cells between two anchors that are aligned, which bounds the memory for it.
inline constexpr std::int64_t kMostGapCells = std::int64_t{1} << 25;

/// A gap of at most this many cells is cheap to align.
inline constexpr std::int64_t kCheapGapCells = kMostGapCells / 16;

/// A shift of diagonal that sequencing errors seldom cause.
inline constexpr Position kLargeShift = 16;

inline Position shift_between(const Anchor& left, const Anchor& right) {
  return right.diagonal() - left.diagonal();
}

/// Whether two anchors differ in diagonal by more than the errors between them explain.
inline bool is_a_long_gap(const Anchor& left, const Anchor& right) {
  const Position between = std::max<Position>(Region::between(left, right).shorter_side(), 0);
  return std::abs(shift_between(left, right)) >= kLargeShift + between / 16;
}

/// A gap that is not cheap has been searched for local matches. If it is still long on both sides,
/// and they differ much in length, the alignment would be cut there anyway.
inline bool is_worth_aligning(const Region& gap) {
  if (gap.shorter_side() <= 0 || gap.cells() <= kCheapGapCells) return true;
  return gap.cells() <= kMostGapCells && (gap.shorter_side() <= 2 * LocalMatches::kFarthest ||
                                          4 * gap.longer_side() <= 5 * gap.shorter_side());
}

}  // namespace gpualign

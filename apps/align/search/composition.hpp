// Unrelated sequences align better than the statistics expect where both are rich in the same
// letters, or both repeat a short unit. An alignment's adjusted score leaves that part out, and is
// the score that its E-value is taken from. Each column's score is lowered in two ways:
//
//   Bias     By the log of the mean odds, exp(lambda * score), of one letter against the letters
//            around the other, averaged over both directions. In ordinary sequence that is near 0.
//   Repeats  To at most 0, if both letters lie in tandem repeats and copy the letter one unit back.
//
// The adjusted score is that of the best stretch of these columns, and is never above the score.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include <weft/kernels/smith_waterman/alignment.hpp>

#include "align/batch/phred.hpp"
#include "align/search/background.hpp"

namespace gpualign::search {

/// Whether a letter lies in a tandem repeat, and if so whether it differs from the letter one unit
/// back or copies it. The first unit of a repeat counts as outside.
enum class InRepeat : std::uint8_t { outside, differs, copies };

class Composition {
 public:
  /// After this many consecutive columns within repeats, a column whose letters both copy the
  /// previous unit may earn a small score in place of 0.
  static constexpr int kLongRepeat = 100;

  Composition(const weft::sw::Scoring& scoring, const Ungapped& ungapped);

  /// Returns the alignment's adjusted score, using only integer arithmetic. `pair` must hold the
  /// whole sequences, and not only their aligned parts.
  int corrected_score(const weft::sw::Pair& pair, const weft::sw::Alignment& alignment) const;

  /// Returns the `InRepeat` class of each letter from `begin` up to `end`.
  std::vector<InRepeat> repeats_in(weft::sw::Sequence sequence, std::size_t begin,
                                   std::size_t end) const;

 private:
  /// One letter's odds against each symbol, in fixed point.
  using Odds = std::array<std::uint32_t, weft::sw::Scoring::kMaxSymbols + 1>;

  weft::sw::Scoring scoring_;
  Phred per_point_;
  std::size_t longest_unit_;
  std::vector<Odds> odds_of_query_;
  std::vector<Odds> odds_of_target_;
};

}  // namespace gpualign::search

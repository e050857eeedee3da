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

/// What a letter is to the tandem repeats of its sequence. A first unit counts as outside.
enum class InRepeat : std::uint8_t { outside, differs, copies };

class Composition {
 public:
  /// A column that copies a repeat earns a little once this many columns in a row lie in repeats.
  static constexpr int kLongRepeat = 100;

  Composition(const weft::sw::Scoring& scoring, const Ungapped& ungapped);

  /// `pair` holds the whole sequences. It computes in integers.
  int corrected_score(const weft::sw::Pair& pair, const weft::sw::Alignment& alignment) const;

  /// Classifies each letter from `begin` to `end`.
  std::vector<InRepeat> repeats_in(weft::sw::Sequence sequence, std::size_t begin,
                                   std::size_t end) const;

 private:
  /// One letter's odds against each symbol, in fixed point.
  using Odds = std::array<std::uint32_t, weft::sw::Scoring::kMostSymbols + 1>;

  weft::sw::Scoring scoring_;
  Phred per_point_;
  std::size_t longest_unit_;
  std::vector<Odds> odds_of_query_;
  std::vector<Odds> odds_of_target_;
};

}  // namespace gpualign::search

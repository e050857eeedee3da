#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "align/batch/two_piece_scores.hpp"

namespace gpualign {

enum class Format : std::uint8_t { sam, bam, cram, paf, blast6, pairwise };

constexpr bool is_of_blast(Format format) { return format >= Format::blast6; }

/// What is reported of a read's other placements.
enum class Others : std::uint8_t {
  in_a_tag,   ///< those that score nearly as well, in XA, if they are few
  secondary,  ///< the first few of those, as records
  all,        ///< all that were found, as records, unless the read is in a proper pair
};

enum class ReadKind : std::uint8_t { short_reads, hifi, nanopore, assembly };

/// Errors in 10,000 bases. Each base of a gap is an error, but a gap has at most 16.
using ErrorRate = int;
inline constexpr ErrorRate kPercent = 100;

/// Everything that may change an answer. Speed is the business of the design.
struct Options {
  int match = 1;
  int mismatch = 4;
  weft::sw::GapCosts gaps;
  int clip = 5;          ///< the penalty for leaving an end of the read unaligned
  int least_score = 30;  ///< of the best local alignment within one that is reported
  bool exhaustive = false;

  std::optional<ReadKind> kind;  ///< as a preset names it, or else as a sample of the reads shows
  std::optional<ErrorRate> typical_errors;  ///< of the long reads in that sample, if they mapped

  int longest_short_read = 500;  ///< a longer one is chained, and has the scores below
  TwoPieceScores long_scores;
  int least_long_score = 80;

  Format format = Format::sam;
  Others others = Others::in_a_tag;
  bool spell_matches = false;       ///< = and X, in place of M
  bool soft_clips = false;          ///< in secondary and supplementary records too
  bool parts_as_secondary = false;  ///< flagged so, for tools that know no supplementary records

  weft::sw::Scoring scoring() const { return weft::sw::Scoring::dna(match, mismatch, gaps); }

  /// Of one column of an alignment, as `scoring` has it.
  constexpr int score_of(weft::sw::Symbol a, weft::sw::Symbol b) const {
    if (std::max(a, b) == weft::sw::Scoring::kAmbiguousBase) return -1;
    return a == b ? match : -mismatch;
  }

  /// Lying beside its mate vouches for an alignment, which may then score less: 19 in place of 30.
  constexpr int least_rescued_score() const {
    return static_cast<int>((std::int64_t{least_score} * 19 + 29) / 30);
  }

  /// The minimum clip-adjusted score of an alignment that is kept. In mapping, one that is not
  /// reported may still lower the mapping quality of another.
  constexpr int least_adjusted_score() const {
    return std::max(exhaustive ? least_score : least_rescued_score(), 1);
  }

  /// What an alignment loses when one of its matches becomes a mismatch.
  constexpr int substitution() const { return match + mismatch; }

  /// Alignments of one read are ranked by clip-adjusted score: their score, and `clip` for each end
  /// they reach.
  int adjusted_score(int score, std::int64_t begin, std::int64_t end,
                     std::int64_t read_length) const {
    return score + (begin == 0 ? clip : 0) + (end == read_length ? clip : 0);
  }
  int perfect_adjusted_score(int read_length) const { return read_length * match + 2 * clip; }
};

}  // namespace gpualign

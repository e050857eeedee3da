// The aligner's scoring and reporting options.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include <weft/kernels/smith_waterman/alignment.hpp>

#include "align/batch/two_piece_scores.hpp"

namespace gpualign {

enum class Format : std::uint8_t { sam, bam, cram, paf, blast6, pairwise };

constexpr bool is_of_blast(Format format) { return format >= Format::blast6; }

/// How a read's alternative placements are reported.
enum class SecondaryOutput : std::uint8_t {
  in_a_tag,   ///< list those that score nearly as well in XA, if they are few
  secondary,  ///< write the first few of those as secondary records
  all,        ///< write all that were found as records, unless the read is in a proper pair
};

/// Whether records have minimap2's tag cs, and how it gives the stretches that match.
enum class CsTag : std::uint8_t { none, counts, letters };

enum class ReadKind : std::uint8_t { short_reads, hifi, nanopore, assembly };

/// Errors in 10,000 bases. Each base of a gap is an error, but a gap has at most 16.
using ErrorRate = int;
inline constexpr ErrorRate kPercent = 100;
inline constexpr ErrorRate kUnknownErrors = -1;  ///< less than any measured rate

/// Every setting that may change the output. Settings that affect only speed belong in the design.
struct Options {
  int match = 1;
  int mismatch = 4;
  weft::sw::Gaps gaps;
  weft::sw::Bonuses clips{5, 5};  ///< the penalties for leaving a read's 5' and 3' ends unaligned
  int min_score = 30;             ///< `-T`: the minimum local score of a reported alignment
  bool exhaustive = false;

  bool rescues_mates =
      true;                 ///< align a mate beside its partner, if the seeds did not put it there
  bool pairs_mates = true;  ///< If not, each mate is placed by itself, and no pair is proper.
  /// How much less likely an improper pair is than a proper one, in Phred units. The default is as
  /// much as three substitutions in a good read.
  int improper_phreds = 80;

  std::optional<ReadKind> kind;  ///< from the preset, or else from a sample of the reads
  ErrorRate typical_errors = kUnknownErrors;  ///< of the sample's long reads, if they mapped

  int longest_short_read = 500;  ///< a longer read is chained, under the two settings below
  TwoPieceScores long_scores;
  int min_long_score = 80;

  Format format = Format::sam;
  SecondaryOutput secondary_output = SecondaryOutput::in_a_tag;
  // As in bwa, the other placements that are reported must score this share of the best. XA is left
  // out if there are more of them than this, or than the second limit with one on an ALT contig.
  int min_percent_of_others = 80;
  int max_others = 5;
  int max_others_with_alts = 200;
  bool first_part_is_primary =
      false;  ///< of a split read: the part at its 5' end, and not the best
  CsTag cs_tag = CsTag::none;
  bool describes_contigs = false;  ///< write the description of a record's contig in the tag XR
  bool paf_has_cigar = true;
  bool eqx_cigar = false;   ///< write = and X in CIGARs, in place of M
  bool soft_clips = false;  ///< soft-clip secondary and supplementary records too
  /// Flag the other parts of a split read as secondary, for tools that reject supplementary
  /// records.
  bool parts_as_secondary = false;

  bool operator==(const Options&) const = default;

  weft::sw::Scoring scoring() const {
    return weft::sw::Scoring::dna(match, mismatch).with_gaps(gaps);
  }

  /// The score of one column of an alignment. It agrees with `scoring()`.
  constexpr int score_of(weft::sw::Symbol a, weft::sw::Symbol b) const {
    if (std::max(a, b) == weft::sw::Scoring::kAmbiguousBase) return -1;
    return a == b ? match : -mismatch;
  }

  /// The minimum score of an alignment in a proper pair. The mate supports such an alignment, so
  /// the minimum is lower than `min_score`: by default 19 in place of 30.
  constexpr int min_rescued_score() const {
    return static_cast<int>((std::int64_t{min_score} * 19 + 29) / 30);
  }

  /// The minimum clip-adjusted score of an alignment that is kept. Unless the search is exhaustive,
  /// this is below `min_score`: an alignment that is not reported may still lower another's MAPQ.
  constexpr int min_adjusted_score() const {
    return std::max(exhaustive ? min_score : min_rescued_score(), 1);
  }

  /// What an alignment loses when one of its matches becomes a mismatch.
  constexpr int substitution() const { return match + mismatch; }

  /// The clip-adjusted score, by which a read's alignments are ranked: the alignment's score, plus
  /// the clip penalty of each end of the read that it reaches.
  constexpr int adjusted_score(const auto& alignment, int read_length) const {
    const auto [left, right] = clips.on_strand(alignment.reverse);
    return alignment.score + (alignment.begin == 0 ? left : 0) +
           (alignment.end == read_length ? right : 0);
  }
  constexpr int perfect_adjusted_score(int read_length) const {
    return read_length * match + clips.start + clips.end;
  }
};

}  // namespace gpualign

// Converts the clip-adjusted scores of a read's alignments to weights, which fragment.hpp defines.
#pragma once

#include <algorithm>
#include <span>

#include "align/batch/phred.hpp"
#include "align/batch/placements.hpp"

namespace gpualign {

/// Converts scores to weights for one read. A point of score counts for less in a read with more
/// errors. The error rate is taken from the bases that the best alignment covers, since clipped
/// bases may be an adapter or belong to another locus.
class WeightScale {
 public:
  WEFT_GPU_NOINLINE WEFT_PORTABLE WeightScale(const BatchView& batch, const Placement& best)
      : best_adjusted_score_(best.adjusted_score) {
    const Options& options = batch.options;
    if (batch.chained[best.read]) {
      // A long read's score differences count half: its errors come in bursts, and its alignments
      // to different loci are forced through different exact matches.
      const TwoPieceScores& scores = options.long_scores;
      substitution_ = scores.match + scores.mismatch;
      per_substitution_ =
          odds_of_a_base(best.bases(), best.bases() * scores.match - best.score, substitution_) / 2;
      return;
    }
    // A gap of any length is one error.
    int lost = best.bases() * options.match - best.score;
    for (const auto [edit, length] : batch.cigar(best)) {
      if (edit == Edit::match) continue;
      const int unmatched = edit == Edit::insertion ? static_cast<int>(length) : 0;
      lost += options.substitution() - options.gaps[edit].of(length) - unmatched * options.match;
    }
    substitution_ = options.substitution();
    per_substitution_ = odds_of_a_base(best.bases(), lost, substitution_);
  }

  /// The odds in favour of an alignment that scores `points` more than another.
  constexpr Phred odds_of_margin(int points) const {
    constexpr std::int64_t kCertain = 10'000 * kPhred;
    return static_cast<Phred>(
        std::min(std::int64_t{points} * per_substitution_ / substitution_, +kCertain));
  }

  /// The weight of an alignment with this clip-adjusted score. It is at most 0, the best's weight.
  constexpr Phred operator()(int adjusted_score) const {
    return -odds_of_margin(std::max(best_adjusted_score_ - adjusted_score, 0));
  }

 private:
  /// The odds that a base is read correctly, against its being read as one particular wrong base.
  /// The error rate is that of an alignment of `bases` bases that scores `lost` below a perfect
  /// match.
  WEFT_PORTABLE static Phred odds_of_a_base(std::int64_t bases, std::int64_t lost,
                                            int substitution) {
    constexpr std::int64_t kMaxBasesPerError = 200;
    const std::int64_t all = bases * substitution;
    if (lost * kMaxBasesPerError <= all) return phred_of(3 * (kMaxBasesPerError - 1));
    lost = std::min(lost, all / 2);
    return phred_of(3 * (all - lost)) - phred_of(lost);
  }

  int best_adjusted_score_;
  int substitution_;  ///< the score that one substitution loses
  Phred per_substitution_;
};

/// The total weight of the loci that compete with `best`, but that the search may have missed or
/// dropped. `placements` are all the placements that the search found. Three kinds of loci count:
///  - Any read may have a match that is too short to hold a seed.
///  - In a repeat, a copy is missed if it differs from the read in every seed that was followed.
///    Few copies differ in only those places, so such a copy is scored one more substitution lower,
///    and then halfway down to the best competitor found. It counts once for each close competitor.
///  - Loci that the seeds found, but that were not aligned.
/// For a long read, a placement's `max_mapq` accounts for what chaining may have missed.
WEFT_GPU_NOINLINE WEFT_PORTABLE inline Phred unseen_weight(const BatchView& batch,
                                                           const WeightScale& scale,
                                                           const Placement& best,
                                                           std::span<const Placement> placements) {
  if (batch.chained[best.read]) return kImpossible;
  const Options& options = batch.options;
  const Evidence& evidence = batch.evidence[best.read];
  constexpr int kDistant = 5;  // in substitutions
  const int distant = best.adjusted_score - kDistant * options.substitution();
  int rivals = 0;
  int nearest = distant;
  for (const Placement& other : placements) {
    if (&other == &best || other.adjusted_score < distant ||
        !compete(best, other, batch.length(best.read)))
      continue;
    ++rivals;
    nearest = std::max(nearest, other.adjusted_score);
  }
  const int depth = depth_within(batch, best);
  Phred weight = scale(batch.shape.length() * options.match + options.clips.larger());
  if (depth == 0 && evidence.repetitive) {
    weight = phred_of(std::max(rivals, 1));
  } else if (evidence.repetitive || rivals > 0) {
    const int bound = error_free_adjusted_score(batch, best) - depth * options.substitution();
    int adjusted_score = std::min(bound, best.adjusted_score) - options.substitution();
    adjusted_score -= std::max(adjusted_score - nearest, 0) / 2;
    weight = std::max(weight, scale(adjusted_score) + phred_of(std::max(rivals, 1)));
  }
  const ReadPart part = ReadPart::of(best, batch.length(best.read));
  for (const DroppedLoci& dropped : evidence.dropped) {
    if (dropped.count > 0 && dropped.part.competes_with(part))
      weight = phred_sum(weight, scale(dropped.adjusted_score) + phred_of(dropped.count));
  }
  return weight;
}

/// The MAPQ of a placement that has these odds of being right.
constexpr int mapping_quality(const Placement& placement, Phred odds) {
  return std::clamp<int>(odds / kPhred, 0, placement.max_mapq);
}

}  // namespace gpualign

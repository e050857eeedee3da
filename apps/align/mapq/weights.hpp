// Converts the clip-adjusted scores of a read's alignments to weights, which fragment.hpp defines.
#pragma once

#include <span>

#include "align/batch/context.hpp"
#include "align/batch/phred.hpp"

namespace gpualign {

/// Converts scores to weights for one read. A point of score counts for less in a read with more
/// errors. The error rate is taken from the bases that the best alignment covers, since clipped
/// bases may be an adapter or belong to another locus.
class WeightScale {
 public:
  WeightScale(const Context& context, const Placement& best);

  /// The odds in favour of an alignment that scores `points` more than another.
  Phred odds_of_margin(int points) const;

  /// The weight of an alignment with this clip-adjusted score. It is at most 0, the best's weight.
  Phred operator()(int adjusted_score) const {
    return -odds_of_margin(std::max(best_adjusted_score_ - adjusted_score, 0));
  }

 private:
  int best_adjusted_score_;
  int substitution_;  ///< the score that one substitution loses
  Phred per_substitution_;
};

/// The total weight of the loci that compete with `best`, but that the search may have missed or
/// dropped. `placements` are all the placements that the search found.
Phred unseen_weight(const Context& context, const WeightScale& scale, const Placement& best,
                    std::span<const Placement> placements);

constexpr int mapping_quality(Phred odds) { return std::clamp(odds / kPhred, 0, +kMaxMapq); }

}  // namespace gpualign

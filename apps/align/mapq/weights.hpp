// From the clip-adjusted scores of a read's alignments to their weights, as fragment.hpp defines
// those.
#pragma once

#include <span>

#include "align/batch/context.hpp"
#include "align/batch/phred.hpp"

namespace gpualign {

/// A point of score counts for less in a read with more errors. The error rate is taken from the
/// bases that the best alignment covers, since clipped ones may be an adapter or another locus.
class WeightScale {
 public:
  WeightScale(const Context& context, const Placement& best);

  /// The Phred value of a lead of this many points of score.
  Phred worth(int points) const;

  /// The weight of an alignment with this clip-adjusted score. None outweighs the best.
  Phred operator()(int adjusted_score) const {
    return -worth(std::max(best_adjusted_score_ - adjusted_score, 0));
  }

 private:
  int best_adjusted_score_;
  int substitution_;  ///< in points
  Phred per_substitution_;
};

/// The weight of all the loci for the same bases as `best` that the search may have missed or
/// dropped. `placements` are all that it found.
Phred unseen_weight(const Context& context, const WeightScale& scale, const Placement& best,
                    std::span<const Placement> placements);

constexpr int mapping_quality(Phred odds) { return std::clamp(odds / kPhred, 0, +kMostQuality); }

}  // namespace gpualign

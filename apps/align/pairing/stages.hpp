// Mate rescue. Where a good placement is in no proper pair, this emits a window beside it in which
// to align the mate. Such a placement is called an anchor here.
#pragma once

#include <algorithm>

#include "align/extension/window_alignment.hpp"
#include "align/mapq/fragment.hpp"

namespace gpualign {

struct SeekMates : FragmentStage<Channel<Placement, "placed">, Channel<Window, "missing">> {
  using BatchStage::BatchStage;

  /// The maximum number of anchors for one read. More are needed if the mate had too many equally
  /// good loci to keep them all, since only some of those may be in a proper pair.
  static constexpr int kMaxAnchors = 4;
  static constexpr int kMaxAnchorsAmongTies = 16;

  /// Rescue is tried only if the new pair's weight could be at least this, relative to the best's.
  static constexpr Phred kMinRelativeWeight = -30 * kPhred;

  WEFT_PORTABLE void operator()(FamilyOf<Placement> family, ScratchSpace& scratch, auto& placed,
                                auto& missing) const {
    const std::span placements = family.elements;
    if (!batch.paired || !batch.options.rescues_mates || is_plain_pair(placements)) {
      for (const Placement& placement : placements) placed(placement);
      return;
    }
    const Fragment fragment(batch, placements, scratch);
    for (const std::size_t which : {0, 1}) {
      for (const Placement& placement : fragment.mate(which).all) placed(placement);
      seek_partners(fragment, which, missing);
    }
  }

  WEFT_PORTABLE bool is_plain_pair(std::span<const Placement> placements) const {
    return placements.size() == 2 && placements[0].read != placements[1].read &&
           batch.is_proper(placements[0], placements[1]);
  }

  WEFT_PORTABLE void seek_partners(const Fragment& fragment, std::size_t which,
                                   auto& missing) const {
    const Fragment::Mate& self = fragment.mate(which);
    const Fragment::Mate& other = fragment.mate(1 - which);
    // `max_mate_weight` is the highest weight that a rescued mate could have. With no proper pair
    // at all, the mate's true locus may have had no seed hit, and may be as good as its best.
    const Phred max_mate_weight = fragment.is_proper() ? other.unseen_weight : 0;
    const int max_anchors =
        other.unseen_weight > 0 && batch.evidence[other.placements.front().read].has_dropped()
            ? kMaxAnchorsAmongTies
            : kMaxAnchors;
    int anchors = 0;
    for (std::size_t i = 0; i < self.placements.size() && anchors < max_anchors; ++i) {
      const Placement& anchor = self.placements[i];
      if (!batch.has_mate(anchor.read) ||
          self.choices[i].weight + max_mate_weight < fragment.best_weight() + kMinRelativeWeight) {
        break;
      }
      if (!self.choices[i].can_anchor || fragment.has_partner(which, i)) continue;
      for (const InsertMode& mode : batch.library(anchor.read).modes())
        missing(window_beside(anchor, mode));
      ++anchors;
    }
  }

  WEFT_PORTABLE Window window_beside(const Placement& anchor, const InsertMode& mode) const {
    using enum Orientation;
    const ReadIndex mate = anchor.read ^ 1;
    const bool opposite = mode.orientation == inward || mode.orientation == outward;
    const bool mate_is_ahead = opposite
                                   ? mode.orientation == inward
                                   : (mode.orientation == second_ahead) == (anchor.read < mate);
    const bool reverse = anchor.reverse != opposite;

    const Position from = five_prime_end(anchor);
    Interval span = mate_is_ahead != anchor.reverse
                        ? Interval{from + mode.shortest, from + mode.longest}
                        : Interval{from - mode.longest, from - mode.shortest};
    // So far `span` covers the mate's 5' end. Widen it to cover the rest of the mate, which in an
    // FR pair does not reach past the anchor's 5' end.
    const Position length = batch.length(mate);
    const Position rest = mode.orientation == inward ? std::min(length, mode.shortest) : length;
    reverse ? span.begin -= rest : span.end += rest;
    const Interval inside = span.within(batch.reference.contigs[anchor.contig]);
    return {mate, anchor.contig, inside, inside.begin, reverse};
  }
};

void list_pairing_kernels(auto add) {
  add("seek_mates", kStage<SeekMates>);
  add("mate_alignment", kStage<AlignWindows<DnaTask::local>>);
}

}  // namespace gpualign

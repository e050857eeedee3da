// Decides from a read's segments what more it needs: nothing, gapped alignment, or more seeds.
#pragma once

#include <span>

#include "align/batch/stage.hpp"
#include "align/extension/loci.hpp"
#include "align/seeding/diagonal_order.hpp"

namespace gpualign {

template <class... MoreChannels>
struct LocusClassifier
    : SeedSearchStage<weft::PerParent<Segment, Channel<Placement, "settled">,
                                      Channel<Window, "gapped">, MoreChannels...>,
                      weft::ReadsIfWritten<Chained>> {
  using LocusClassifier::SeedSearchStage::SeedSearchStage;
  using PrepareOnCpu = DiagonalOrder;

  WEFT_PORTABLE std::span<const Locus> rank(FamilyOf<Segment> family, ScratchSpace& scratch) const {
    const auto [read, segments] = family;
    if (segments.empty()) return {};
    const auto comes_first = [](const Segment& a, const Segment& b) {
      if (a.reverse != b.reverse) return b.reverse;
      return a.diagonal != b.diagonal ? a.diagonal < b.diagonal : a.anchor < b.anchor;
    };
    if (!ranges::is_sorted(segments, comes_first)) ranges::sort(segments, comes_first);
    return Loci(this->batch, segments, this->evidence[read], scratch).rank();
  }

  WEFT_PORTABLE void pass_on(ReadIndex read, std::span<const Locus> loci, auto& settled,
                             auto& gapped) const {
    const BatchView& view = this->batch;
    const int length = view.length(read);
    for (const Locus& locus : loci) {
      const Segment& segment = *locus.segment;
      const ContigIndex contig = view.reference.contig_at(segment.diagonal + segment.anchor);
      if (locus.needs_gaps) {
        gapped(Window{read, contig, locus.window.within(view.reference.contigs[contig]),
                      locus.diagonal, segment.reverse});
      } else if (locus.adjusted_score >= view.options.min_adjusted_score()) {
        settled(Placement{.parent = view.fragment_of(read),
                          .read = read,
                          .span = {locus.diagonal, locus.diagonal + length},
                          .contig = contig,
                          .end = length,
                          .score = segment.score,
                          .adjusted_score = locus.adjusted_score,
                          .reverse = segment.reverse});
      }
    }
  }
};

/// Runs after the sparse seeds. A read is settled if it matches a locus from end to end, so well
/// that any locus which the seeds missed must be clearly worse.
struct Settle : LocusClassifier<Channel<ReadIndex, "unsettled">> {
  using LocusClassifier::LocusClassifier;

  static std::size_t expected_parents(Context& context) { return context.read_count(); }

  WEFT_PORTABLE void operator()(FamilyOf<Segment> family, ScratchSpace& scratch, auto& settled,
                                auto& gapped, auto& unsettled) const {
    if (batch.chained[family.parent]) return;
    const std::span<const Locus> loci = rank(family, scratch);
    if (loci.empty() || !is_settled(family.parent, loci.front())) return unsettled(family.parent);
    pass_on(family.parent, loci, settled, gapped);
  }

  WEFT_PORTABLE bool is_settled(ReadIndex read, const Locus& best) const {
    constexpr int kLead = 2;  // in substitutions
    const Options& options = batch.options;
    if (best.needs_gaps || best.kind != Locus::Kind::best_part) return false;
    if (options.secondary_output == SecondaryOutput::all) return false;  // -a lists worse loci too
    return best.adjusted_score >= options.perfect_adjusted_score(batch.length(read)) -
                                      (evidence[read].depth() - kLead) * options.substitution();
  }
};

/// Runs after the dense or the thorough seeds, and passes on all the loci that were found.
struct Triage : LocusClassifier<> {
  using LocusClassifier::LocusClassifier;

  WEFT_PORTABLE void operator()(FamilyOf<Segment> family, ScratchSpace& scratch, auto& settled,
                                auto& gapped) const {
    pass_on(family.parent, rank(family, scratch), settled, gapped);
  }
};

}  // namespace gpualign

// Finds the reads whose best alignment the dense seeds may have missed, for the thorough search.
#pragma once

#include <algorithm>
#include <array>
#include <optional>

#include "align/batch/placements.hpp"
#include "align/batch/rescoring.hpp"
#include "align/batch/stage.hpp"
#include "align/extension/loci.hpp"

namespace gpualign {

/// If no later step could improve on a read's placements, they are emitted as `settled`. Otherwise
/// they are `unsettled`, and better ones may join them. The stretches of reads that need the
/// thorough search are `doubtful`.
struct Review : FragmentStage<Channel<Placement, "settled">, Channel<Placement, "unsettled">,
                              Channel<UncertainRegion, "doubtful">> {
  using BatchStage::BatchStage;

  /// Errors are unlikely to spoil this many seeds that do not overlap.
  static constexpr int kEnoughSeeds = 4;

  struct Mate {
    ReadIndex read;
    std::span<Placement> placements;
    bool settled = true;
    std::optional<UncertainRegion> region;
  };

  static std::size_t expected_parents(Context& context) { return context.fragment_count(); }

  WEFT_PORTABLE void operator()(FamilyOf<Placement> family, ScratchSpace& /*scratch*/,
                                auto& settled, auto& unsettled, auto& doubtful) const {
    const auto [fragment, placements] = family;
    const auto [of_first, of_second] = by_mate(batch, placements);
    std::array<Mate, 2> both{Mate{batch.paired ? 2 * fragment : fragment, of_first},
                             Mate{2 * fragment + 1, of_second}};
    const std::span<Mate> mates = std::span(both).first(batch.paired ? 2 : 1);
    for (Mate& mate : mates) {
      mate.settled = is_settled(mate);
      if (mate.settled) continue;
      mate.placements = rank_distinct(batch, mate.placements);
      mate.region = uncertainty_of_best(mate);
    }
    if (batch.paired && both[0].region.has_value() != both[1].region.has_value()) {
      Mate& uncertain = both[both[0].region ? 0 : 1];
      if (confirms(both[both[0].region ? 1 : 0], uncertain)) uncertain.region.reset();
    }
    for (Mate& mate : mates) {
      for (const Placement& placement : mate.placements)
        mate.settled ? settled(placement) : unsettled(placement);
      if (!mate.settled && !mate.region) mate.region = unexplained_stretch(mate);
      if (mate.region) doubtful(*mate.region);
    }
  }

  WEFT_PORTABLE bool is_settled(const Mate& mate) const {
    const Evidence& evidence = batch.evidence[mate.read];
    const int length = batch.length(mate.read);
    if (batch.chained[mate.read] || evidence.round != Round::dense ||
        length * batch.options.match < std::max(batch.options.min_score, 1)) {
      return true;
    }
    if (mate.placements.empty() || batch.options.secondary_output == SecondaryOutput::all ||
        batch.reference.has_alts())
      return false;
    const int loss =
        batch.options.perfect_adjusted_score(length) - best_adjusted_score(batch, mate.placements);
    return loss <= std::min(evidence.depth() * batch.options.substitution(),
                            batch.options.gaps.least().of(kBand / 2));
  }

  /// Calls `visit` for the best placement of each part of the read, and returns their slices.
  template <class Visit>
  WEFT_PORTABLE std::uint64_t for_each_part(const Mate& mate, Visit visit) const {
    std::uint64_t explained = 0;
    for (const Placement& part : mate.placements) {
      const std::uint64_t slices = ReadPart::of(part, batch.length(mate.read)).mask();
      const bool is_new = 2 * weft::count_ones(slices & explained) < weft::count_ones(slices);
      if (!is_new || !reaches(batch, part, batch.options.min_score)) continue;
      visit(part);
      explained |= slices;
    }
    return explained;
  }

  WEFT_PORTABLE std::optional<UncertainRegion> uncertainty_of_best(const Mate& mate) const {
    UncertainRegion region{mate.read, 0, batch.length(mate.read), true};
    if (mate.placements.empty() ||
        !reaches(batch, mate.placements.front(), batch.options.min_score))
      return region;
    const Placement& best = mate.placements.front();
    region.few_seeds =
        depth_within(batch, best) < kEnoughSeeds && best.score < region.end * batch.options.match;
    const Evidence& evidence = batch.evidence[mate.read];
    bool is_uncertain = batch.options.secondary_output == SecondaryOutput::all &&
                        (evidence.repetitive || evidence.has_dropped());
    const bool has_alt_copies = is_on_alt_contig(batch, mate.placements.back());
    for_each_part(mate, [&](const Placement& part) {
      is_uncertain |= may_have_better_locus(part, has_alt_copies);
    });
    return is_uncertain ? std::optional(region) : std::nullopt;
  }

  /// Whether a locus that was missed, or was dropped before alignment, could be better.
  WEFT_PORTABLE bool may_have_better_locus(const Placement& part, bool has_alt_copies) const {
    const Evidence& evidence = batch.evidence[part.read];
    const int length = batch.length(part.read);
    const int substitution = batch.options.substitution();
    // Copies on ALT contigs use up the budget of hits. That must not lower the mapping quality, so
    // the search then goes on until any locus that it missed is clearly worse.
    const int wanted =
        part.adjusted_score - (has_alt_copies && evidence.repetitive ? 3 * substitution : 0);
    if (batch.options.perfect_adjusted_score(length) - evidence.depth() * substitution <= wanted)
      return false;
    if (evidence.dropped_score_bound > part.adjusted_score) return true;

    const int depth = depth_within(batch, part);
    if (!evidence.repetitive && depth >= kEnoughSeeds) return false;
    // A locus where the clipped bases match too can afford more differences in the others.
    const int clipped = length - part.bases();
    const int slack = clipped > 0
                          ? std::min(clipped * batch.options.match + batch.options.clips.larger(),
                                     2 * substitution)
                          : 0;
    return error_free_adjusted_score(batch, part) - depth * substitution + slack > wanted;
  }

  /// Whether a best placement of `confident` forms a proper pair with a placement of `uncertain`
  /// that has at least half of the perfect score. Another locus for `uncertain` would then have to
  /// be far better to be chosen.
  WEFT_PORTABLE bool confirms(const Mate& confident, const Mate& uncertain) const {
    if (batch.options.secondary_output == SecondaryOutput::all || batch.reference.has_alts())
      return false;
    const int best = best_adjusted_score(batch, confident.placements);
    const int length = batch.length(uncertain.read);
    for (const Placement& anchor : confident.placements) {
      const auto is_partner = [&](const Placement& placement) {
        return 2 * placement.score >= length * batch.options.match &&
               batch.is_proper(anchor, placement);
      };
      if (anchor.adjusted_score == best && ranges::any_of(uncertain.placements, is_partner))
        return true;
    }
    return false;
  }

  /// The longest stretch of the read that no placement aligns, or nullopt if it is too short to
  /// hold another alignment, or if nothing of the read is aligned.
  WEFT_PORTABLE std::optional<UncertainRegion> unexplained_stretch(const Mate& mate) const {
    const std::uint64_t explained = for_each_part(mate, [](const Placement&) {});
    int longest = 0;
    int end = 0;
    for (int slice = 0, run = 0; slice < ReadPart::kSlices; ++slice) {
      run = (explained >> slice & 1) != 0 ? 0 : run + 1;
      if (run > longest) end = slice + 1;
      longest = std::max(longest, run);
    }
    const int length = batch.length(mate.read);
    const UncertainRegion stretch{mate.read, (end - longest) * length / ReadPart::kSlices,
                                  std::min((end + 1) * length / ReadPart::kSlices, length), true};
    const int threshold =
        std::max(batch.options.min_score, SeedShape::kLongest * batch.options.match);
    if (longest == 0 || explained == 0 ||
        (stretch.end - stretch.begin) * batch.options.match < threshold)
      return std::nullopt;
    return stretch;
  }
};

}  // namespace gpualign

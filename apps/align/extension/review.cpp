// Finds the reads whose best alignment the dense seeds may have missed, for the thorough search.
#include <algorithm>
#include <array>
#include <optional>

#include <weft/pipeline/aggregate.hpp>

#include "align/batch/placements.hpp"
#include "align/extension/loci.hpp"
#include "align/extension/modules.hpp"

namespace gpualign {
namespace {

using weft::Channel;

/// If no later step could improve on a read's placements, they are emitted as `settled`. Otherwise
/// they are `unsettled`, and better ones may join them. The stretches of reads that need the
/// thorough search are `doubtful`.
class Review final : public weft::Aggregate<Placement, Channel<Placement, "settled">,
                                            Channel<Placement, "unsettled">,
                                            Channel<UncertainRegion, "doubtful">> {
 public:
  explicit Review(const Context& context) : context_(context), options_(context.options) {}

 private:
  /// Errors are unlikely to spoil this many seeds that do not overlap.
  static constexpr int kEnoughSeeds = 4;

  struct Mate {
    ReadIndex read;
    std::span<Placement> placements;
    bool settled = true;
    std::optional<UncertainRegion> region;
  };

  std::uint32_t expected_parents() const override {
    return static_cast<std::uint32_t>(context_.batch().fragments());
  }

  void gather(std::uint32_t fragment, std::span<Placement> placements) override {
    const auto [of_first, of_second] = by_mate(context_, placements);
    std::array<Mate, 2> both{Mate{context_.paired() ? 2 * fragment : fragment, of_first},
                             Mate{2 * fragment + 1, of_second}};
    const std::span<Mate> mates = std::span(both).first(context_.paired() ? 2 : 1);
    for (Mate& mate : mates) {
      mate.settled = is_settled(mate);
      if (mate.settled) continue;
      mate.placements = rank_distinct(context_, mate.placements);
      mate.region = uncertainty_of_best(mate);
    }
    if (context_.paired() && both[0].region.has_value() != both[1].region.has_value()) {
      Mate& uncertain = both[both[0].region ? 0 : 1];
      if (confirms(both[both[0].region ? 1 : 0], uncertain)) uncertain.region.reset();
    }
    for (Mate& mate : mates) pass_on(mate);
  }

  void pass_on(Mate& mate) {
    for (const Placement& placement : mate.placements)
      mate.settled ? emit<"settled">(placement) : emit<"unsettled">(placement);
    if (!mate.settled && !mate.region) mate.region = unexplained_stretch(mate);
    if (mate.region) emit<"doubtful">(*mate.region);
  }

  bool is_settled(const Mate& mate) const {
    const Evidence& evidence = context_.evidence[mate.read];
    const int length = context_.length(mate.read);
    if (context_.chained[mate.read] || evidence.round != Round::dense ||
        length * options_.match < std::max(options_.min_score, 1)) {
      return true;
    }
    if (mate.placements.empty() || options_.secondary_output == SecondaryOutput::all ||
        context_.reference().has_alts())
      return false;
    const int loss =
        options_.perfect_adjusted_score(length) - best_adjusted_score(context_, mate.placements);
    return loss <=
           std::min(evidence.depth() * options_.substitution(), options_.gaps.of(kBand / 2));
  }

  /// Calls `visit` for the best placement of each part of the read, and returns their slices.
  template <class Visit>
  std::uint64_t for_each_part(const Mate& mate, Visit visit) const {
    std::uint64_t explained = 0;
    for (const Placement& part : mate.placements) {
      const std::uint64_t slices = ReadPart::of(part, context_.length(mate.read)).mask();
      const bool is_new = 2 * weft::count_ones(slices & explained) < weft::count_ones(slices);
      if (!is_new || !reaches(context_, part, options_.min_score)) continue;
      visit(part);
      explained |= slices;
    }
    return explained;
  }

  std::optional<UncertainRegion> uncertainty_of_best(const Mate& mate) const {
    UncertainRegion region{mate.read, 0, context_.length(mate.read), true};
    if (mate.placements.empty() || !reaches(context_, mate.placements.front(), options_.min_score))
      return region;
    const Placement& best = mate.placements.front();
    region.few_seeds =
        depth_within(context_, best) < kEnoughSeeds && best.score < region.end * options_.match;
    const Evidence& evidence = context_.evidence[mate.read];
    bool is_uncertain = options_.secondary_output == SecondaryOutput::all &&
                        (evidence.repetitive || evidence.has_dropped());
    const bool has_alt_copies = is_on_alt_contig(context_, mate.placements.back());
    for_each_part(mate, [&](const Placement& part) {
      is_uncertain |= may_have_better_locus(part, has_alt_copies);
    });
    return is_uncertain ? std::optional(region) : std::nullopt;
  }

  /// Whether a locus that was missed, or was dropped before alignment, could be better.
  bool may_have_better_locus(const Placement& part, bool has_alt_copies) const {
    const Evidence& evidence = context_.evidence[part.read];
    const int length = context_.length(part.read);
    const int substitution = options_.substitution();
    // Copies on ALT contigs use up the budget of hits. That must not lower the mapping quality, so
    // the search then goes on until any locus that it missed is clearly worse.
    const int wanted =
        part.adjusted_score - (has_alt_copies && evidence.repetitive ? 3 * substitution : 0);
    if (options_.perfect_adjusted_score(length) - evidence.depth() * substitution <= wanted)
      return false;
    if (evidence.dropped_score_bound > part.adjusted_score) return true;

    const int depth = depth_within(context_, part);
    if (!evidence.repetitive && depth >= kEnoughSeeds) return false;
    // A locus where the clipped bases match too can afford more differences in the others.
    const int clipped = length - part.bases();
    const int slack =
        clipped > 0 ? std::min(clipped * options_.match + options_.clip, 2 * substitution) : 0;
    return error_free_adjusted_score(context_, part) - depth * substitution + slack > wanted;
  }

  /// Whether a best placement of `confident` forms a proper pair with a placement of `uncertain`
  /// that has at least half of the perfect score. Another locus for `uncertain` would then have to
  /// be far better to be chosen.
  bool confirms(const Mate& confident, const Mate& uncertain) const {
    if (options_.secondary_output == SecondaryOutput::all || context_.reference().has_alts())
      return false;
    const int best = best_adjusted_score(context_, confident.placements);
    const int length = context_.length(uncertain.read);
    const Library& library = context_.library(confident.read);
    for (const Placement& anchor : confident.placements) {
      const auto is_partner = [&](const Placement& placement) {
        return 2 * placement.score >= length * options_.match &&
               library.is_proper(anchor, placement);
      };
      if (anchor.adjusted_score == best && std::ranges::any_of(uncertain.placements, is_partner))
        return true;
    }
    return false;
  }

  /// The longest stretch of the read that no placement aligns, or nullopt if it is too short to
  /// hold another alignment, or if nothing of the read is aligned.
  std::optional<UncertainRegion> unexplained_stretch(const Mate& mate) const {
    const std::uint64_t explained = for_each_part(mate, [](const Placement&) {});
    int longest = 0;
    int end = 0;
    for (int slice = 0, run = 0; slice < ReadPart::kSlices; ++slice) {
      run = (explained >> slice & 1) != 0 ? 0 : run + 1;
      if (run > longest) std::tie(longest, end) = std::pair(run, slice + 1);
    }
    const int length = context_.length(mate.read);
    const UncertainRegion stretch{mate.read, (end - longest) * length / ReadPart::kSlices,
                                  std::min((end + 1) * length / ReadPart::kSlices, length), true};
    const int threshold = std::max(options_.min_score, SeedShape::kLongest * options_.match);
    if (longest == 0 || explained == 0 ||
        (stretch.end - stretch.begin) * options_.match < threshold)
      return std::nullopt;
    return stretch;
  }

  const Context& context_;
  const Options& options_;
};

}  // namespace

void add_review(weft::Registry& registry) {
  registry.add("review", weft::entry_for<Review, Context>());
}

}  // namespace gpualign

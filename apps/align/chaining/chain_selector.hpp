// Chooses which chains of a long read to align.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <span>
#include <tuple>

#include "align/chaining/anchors.hpp"
#include "align/chaining/chainer.hpp"

namespace gpualign {

/// A chain that is worth aligning.
struct SelectedChain {
  std::span<const Anchor> anchors;
  Interval offsets;  ///< the bases of the read that its alignment may reach, along its strand
  /// Its chain score minus that of the best unselected chain for the same bases. This limits MAPQ.
  int score_margin;
};

/// Selects the best chain for each part of a read, called that part's primary chain, and up to five
/// rivals of each primary chain: chains for the same bases that score nearly as well. It extends
/// the selected chains with local matches, through repeats that have no anchors.
class ChainSelector {
 public:
  WEFT_PORTABLE ChainSelector(const BatchView& batch, ReadIndex read, TandemRepeats repeats,
                              ScratchSpace& scratch)
      : batch_(batch),
        read_(read),
        length_(batch.length(read)),
        repeats_(repeats),
        scratch_(scratch),
        owners_(scratch.filled(length_ / kBinBases + 1, kNone)),
        repeat_owners_(scratch.filled(repeats.size(), kNone)),
        primaries_(scratch),
        selected_(scratch) {}

  /// `sampled` is Anchors::sampled.
  WEFT_PORTABLE std::span<const SelectedChain> select(std::span<const Chain> chains,
                                                      std::span<const Anchor> sampled) {
    for (const RankedChain& candidate : rank(chains, sampled)) {
      const Coverage coverage = coverage_of(candidate.chain.anchors);
      if (2 * coverage.free > coverage.bins) {
        add_primary(candidate);
        continue;
      }
      add_rival(candidate, primaries_[coverage.best_owner]);
      if (coverage.free > 0) add_free_parts(candidate);
    }
    return selected_;
  }

 private:
  static constexpr std::uint32_t kNone = ~std::uint32_t{0};
  static constexpr int kBinBases = 16;

  struct RankedChain {
    Chain chain;
    bool alt;
    bool sampled;  ///< it is one anchor, of a seed whose other hits were not followed
  };
  struct PrimaryChain {
    RankedChain candidate;
    Interval bases;  ///< the bases that its alignment may reach, along the sequenced strand
    std::size_t selected;
    int rivals = 0;
  };
  /// Counts the bins that a chain covers. A bin is 16 bases of the read. Its owner is the first
  /// primary chain that covers it, and it is free if it has no owner.
  struct Coverage {
    std::int64_t bins = 0;
    std::int64_t free = 0;
    std::uint32_t best_owner = kNone;
  };

  /// Whether the read's bases between two consecutive anchors count as covered by their chain. A
  /// long run of bases, or a shorter one at a long gap, may come from elsewhere and have its own
  /// chain.
  WEFT_PORTABLE static bool covers_between(const Anchor& left, const Anchor& right) {
    constexpr int kFew = 64;
    constexpr int kMany = 400;
    const int bases = right.offset - left.offset_end();
    return bases <= (std::abs(right.diagonal() - left.diagonal()) <= kFew ? kMany : kFew);
  }

  WEFT_PORTABLE static Interval span_of(std::span<const Anchor> anchors) {
    return {anchors.front().position, anchors.back().position_end()};
  }

  /// Chains on ALT contigs come last, so that they never displace those on the primary assembly.
  WEFT_PORTABLE std::span<const RankedChain> rank(std::span<const Chain> chains,
                                                  std::span<const Anchor> sampled) {
    ScratchVector<RankedChain> candidates(scratch_, chains.size() + sampled.size());
    const auto add = [&](const Chain& chain, bool is_sampled) {
      candidates.push_back(
          {chain, batch_.reference.is_alt_at(chain.anchors.front().position), is_sampled});
    };
    for (const Chain& chain : chains) add(chain, false);
    for (const Anchor& anchor : sampled) add({{&anchor, 1}, anchor.length}, true);

    const std::uint64_t tie_break = batch_.tie_break(read_);
    ranges::sort(candidates, {}, [&](const RankedChain& candidate) {
      const Anchor& first = candidate.chain.anchors.front();
      return std::tuple(candidate.alt, candidate.sampled, -candidate.chain.score,
                        hash_with(tie_break, first.diagonal()), &first);
    });
    return candidates.span();
  }

  /// The read's bases from the start of `first` to the end of `last`, along the sequenced strand.
  WEFT_PORTABLE Interval bases_of(const Anchor& first, const Anchor& last) const {
    return on_strand({first.offset, last.offset_end()}, first.reverse, length_);
  }

  WEFT_PORTABLE std::span<std::uint32_t> bins_of(Interval bases) {
    return {&owners_[bases.begin / kBinBases], &owners_[(bases.end - 1) / kBinBases] + 1};
  }

  template <class Visit>
  WEFT_PORTABLE void for_each_covered(std::span<const Anchor> anchors, Visit visit) {
    for (std::size_t first = 0, i = 1; i <= anchors.size(); ++i) {
      if (i < anchors.size() && covers_between(anchors[i - 1], anchors[i])) continue;
      visit(bases_of(anchors[std::exchange(first, i)], anchors[i - 1]));
    }
  }

  WEFT_PORTABLE Coverage coverage_of(std::span<const Anchor> anchors) {
    Coverage coverage;
    for_each_covered(anchors, [&](Interval bases) {
      const std::span bins = bins_of(bases);
      coverage.bins += std::ssize(bins);
      coverage.free += ranges::count(bins, +kNone);
      coverage.best_owner = std::min(coverage.best_owner, ranges::min(bins));
    });
    return coverage;
  }

  /// Whether a chain is only another match of a tandem repeat that a primary chain already covers.
  /// A repeat that is longer in the read than in the reference matches the same reference bases
  /// again and again, and also short arrays of its unit elsewhere. Those matches are not parts of a
  /// split read.
  WEFT_PORTABLE bool only_repeats_a_primary(std::span<const Anchor> anchors) const {
    constexpr int kShortArray = 1'000;
    const Interval bases = bases_of(anchors.front(), anchors.back());
    for (const TandemRepeat& repeat : overlapping(repeats_, bases)) {
      const std::uint32_t owner = repeat_owners_[&repeat - repeats_.data()];
      const Position outside = bases.length() - bases.within(repeat.span).length();
      // If the read has many copies of a stretch that the reference has once, each copy is a part.
      const bool spans_a_period = 2 * span_of(anchors).length() >= 3 * repeat.period;
      if (owner == kNone || outside > min_chain_score(batch_) || !spans_a_period) continue;
      return bases.length() < kShortArray ||
             span_of(anchors).overlaps(span_of(primaries_[owner].candidate.chain.anchors));
    }
    return false;
  }

  WEFT_GPU_NOINLINE WEFT_PORTABLE void add_primary(const RankedChain& candidate) {
    const std::span<const Anchor> chained = candidate.chain.anchors;
    if (only_repeats_a_primary(chained)) return;
    const auto primary = static_cast<std::uint32_t>(primaries_.size());
    const Interval reach = free_bases_around(bases_of(chained.front(), chained.back()));
    primaries_.push_back({candidate, reach, selected_.size()});
    for_each_covered(add_selected(candidate, reach), [&](Interval bases) {
      ranges::replace(bins_of(bases), +kNone, primary);
      for (const TandemRepeat& repeat :
           overlapping(repeats_, {bases.begin - kBinBases, bases.end + kBinBases})) {
        std::uint32_t& owner = repeat_owners_[&repeat - repeats_.data()];
        owner = std::min(owner, primary);
      }
    });
  }

  /// The bases that a new primary chain's alignment may reach: the free bases beside its chain, and
  /// then those of other primary chains for a quarter of its length. With much more overlap it
  /// would compete with those primary chains, and be dropped.
  WEFT_PORTABLE Interval free_bases_around(Interval bases) const {
    constexpr Position kLongestReach = 1 << 20;
    const auto is_free = [&](Position offset) { return owners_[offset / kBinBases] == kNone; };
    const Interval whole{0, length_};
    const Interval limits =
        Interval{bases.begin - kLongestReach, bases.end + kLongestReach}.within(whole);
    Interval reach{bases.begin - kBinBases, bases.end + kBinBases};
    while (reach.begin > limits.begin && is_free(reach.begin)) reach.begin -= kBinBases;
    while (reach.end < limits.end && is_free(reach.end)) reach.end += kBinBases;
    const Position overlap = bases.length() / 4 + kBinBases;
    return Interval{reach.begin - overlap, reach.end + overlap}.within(whole);
  }

  WEFT_PORTABLE void add_rival(const RankedChain& rival, PrimaryChain& primary) {
    constexpr int kMaxRivals = 5;
    constexpr int kChanceLoss = 60;  // the score that read errors can cost the true chain
    const RankedChain& best = primary.candidate;
    // A sampled anchor is a whole exact match, while the primary chain's score leaves out the bases
    // whose seeds were too frequent. The two scores are comparable only if the primary chain's
    // anchors were extended too.
    const bool is_overestimated =
        rival.sampled && !best.sampled && !ranges::all_of(best.chain.anchors, &Anchor::tandem);
    const int score =
        std::min(rival.chain.score, is_overestimated ? min_chain_score(batch_) : INT32_MAX);
    const bool close = score >= best.chain.score - std::max(best.chain.score / 5, +kChanceLoss);
    if (close && primary.rivals++ < kMaxRivals) {
      const Interval own = bases_of(rival.chain.anchors.front(), rival.chain.anchors.back());
      add_selected(
          rival, {std::min(own.begin, primary.bases.begin), std::max(own.end, primary.bases.end)});
    } else if (rival.alt == best.alt) {
      int& score_margin = selected_[primary.selected].score_margin;
      score_margin = std::min(score_margin, best.chain.score - score);
    }
  }

  /// Where other primary chains own most of a chain's bases, a long run of its anchors may still be
  /// the best chain for the bases that are free, as beside a duplication that two parts of a read
  /// share.
  WEFT_PORTABLE void add_free_parts(const RankedChain& candidate) {
    constexpr int kMinScore = 100;
    const auto is_free = [&](const Anchor& anchor) {
      const std::span bins = bins_of(bases_of(anchor, anchor));
      return 2 * ranges::count(bins, +kNone) > std::ssize(bins);
    };
    const std::span<const Anchor> anchors = candidate.chain.anchors;
    for (auto end = anchors.begin(); end != anchors.end();) {
      const auto first = ranges::find_if(end, anchors.end(), is_free);
      int score = 0;
      for (end = first; end != anchors.end() && is_free(*end); ++end) score += end->length;
      if (score >= kMinScore)
        add_primary({{{first, end}, score}, candidate.alt, candidate.sampled});
    }
  }

  /// Selects a chain. Returns its anchors, with the local matches that extend its two ends.
  WEFT_PORTABLE std::span<const Anchor> add_selected(const RankedChain& candidate, Interval bases) {
    const auto& [chained, score] = candidate.chain;
    const Region region{on_strand(bases, chained.front().reverse, length_),
                        batch_.reference.contig_around(chained.front().position)};
    const std::span anchors = LocalMatches(batch_, read_).continued(chained, region, scratch_);
    selected_.push_back(
        {anchors, region.offsets, candidate.sampled ? 0 : score - min_chain_score(batch_) / 2});
    return anchors;
  }

  const BatchView& batch_;
  const ReadIndex read_;
  const int length_;
  const TandemRepeats repeats_;
  ScratchSpace& scratch_;
  const std::span<std::uint32_t> owners_;  ///< the primary chain that owns each bin, or kNone
  const std::span<std::uint32_t> repeat_owners_;  ///< the first primary chain in each tandem repeat
  ScratchVector<PrimaryChain> primaries_;
  ScratchVector<SelectedChain> selected_;
};

}  // namespace gpualign

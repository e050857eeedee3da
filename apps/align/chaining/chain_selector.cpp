#include "align/chaining/chain_selector.hpp"

#include <algorithm>
#include <cstdlib>
#include <tuple>

#include "align/chaining/local_matches.hpp"
#include "align/index/hash.hpp"

namespace gpualign {
namespace {

constexpr int kBinBases = 16;

/// Whether the read's bases between two consecutive anchors count as covered by their chain. A long
/// run of bases, or a shorter one at a long gap, may come from elsewhere and have its own chain.
bool covers_between(const Anchor& left, const Anchor& right) {
  constexpr int kFew = 64;
  constexpr int kMany = 400;
  const int bases = right.offset - left.offset_end();
  return bases <= (std::abs(right.diagonal() - left.diagonal()) <= kFew ? kMany : kFew);
}

Interval span_of(std::span<const Anchor> anchors) {
  return {anchors.front().position, anchors.back().position_end()};
}

}  // namespace

std::span<const SelectedChain> ChainSelector::select(ReadIndex read, std::span<const Chain> chains,
                                                     const Anchors& anchors) {
  read_ = read;
  repeats_ = &anchors.repeats;
  owners_.assign(context_.length(read) / kBinBases + 1, kNone);
  repeat_owners_.assign(repeats_->all().size(), kNone);
  primaries_.clear();
  anchors_.clear();
  starts_.assign(1, 0);
  selected_.clear();

  rank(chains, anchors.sampled);
  for (const RankedChain& candidate : candidates_) {
    const Coverage coverage = coverage_of(candidate.chain.anchors);
    if (2 * coverage.free > coverage.bins) {
      add_primary(candidate);
      continue;
    }
    add_rival(candidate, primaries_[coverage.best_owner]);
    if (coverage.free > 0) add_free_parts(candidate);
  }
  for (std::size_t i = 0; i < selected_.size(); ++i)
    selected_[i].anchors = std::span(anchors_).first(starts_[i + 1]).subspan(starts_[i]);
  return selected_;
}

/// Chains on ALT contigs come last, so that they never displace those on the primary assembly.
void ChainSelector::rank(std::span<const Chain> chains, std::span<const Anchor> sampled) {
  const Reference& reference = context_.reference();
  const auto add = [&](const Chain& chain, bool is_sampled) {
    const bool alt = reference.has_alts() &&
                     reference.is_alt(reference.contig_at(chain.anchors.front().position));
    candidates_.push_back({chain, alt, is_sampled});
  };
  candidates_.clear();
  for (const Chain& chain : chains) add(chain, false);
  for (const Anchor& anchor : sampled) add({{&anchor, 1}, anchor.length}, true);

  const std::uint64_t tie_break = context_.tie_break(read_);
  std::ranges::sort(candidates_, {}, [&](const RankedChain& candidate) {
    const Anchor& first = candidate.chain.anchors.front();
    return std::tuple(candidate.alt, candidate.sampled, -candidate.chain.score,
                      hash_with(tie_break, first.diagonal()), &first);
  });
}

Interval ChainSelector::bases_of(const Anchor& first, const Anchor& last) const {
  return on_strand({first.offset, last.offset_end()}, first.reverse, context_.length(read_));
}

std::span<std::uint32_t> ChainSelector::bins_of(Interval bases) {
  return {&owners_[bases.begin / kBinBases], &owners_[(bases.end - 1) / kBinBases] + 1};
}

template <class Visit>
void ChainSelector::for_each_covered(std::span<const Anchor> anchors, Visit visit) {
  for (std::size_t first = 0, i = 1; i <= anchors.size(); ++i) {
    if (i < anchors.size() && covers_between(anchors[i - 1], anchors[i])) continue;
    visit(bases_of(anchors[std::exchange(first, i)], anchors[i - 1]));
  }
}

ChainSelector::Coverage ChainSelector::coverage_of(std::span<const Anchor> anchors) {
  Coverage coverage;
  for_each_covered(anchors, [&](Interval bases) {
    const std::span bins = bins_of(bases);
    coverage.bins += std::ssize(bins);
    coverage.free += std::ranges::count(bins, kNone);
    coverage.best_owner = std::min(coverage.best_owner, std::ranges::min(bins));
  });
  return coverage;
}

/// Whether a chain is only another match of a tandem repeat that a primary chain already covers. A
/// repeat that is longer in the read than in the reference matches the same reference bases again
/// and again, and also short arrays of its unit elsewhere. Those matches are not parts of a split
/// read.
bool ChainSelector::only_repeats_a_primary(std::span<const Anchor> anchors) const {
  constexpr int kShortArray = 1'000;
  const Interval bases = bases_of(anchors.front(), anchors.back());
  for (const TandemRepeat& repeat : repeats_->overlapping(bases)) {
    const std::uint32_t owner = repeat_owners_[&repeat - repeats_->all().data()];
    const Position outside = bases.length() - bases.within(repeat.bases).length();
    // If the read has many copies of a stretch that the reference has once, each copy is a part.
    const bool spans_a_period = 2 * span_of(anchors).length() >= 3 * repeat.period;
    if (owner == kNone || outside > min_chain_score(context_) || !spans_a_period) continue;
    return bases.length() < kShortArray ||
           span_of(anchors).overlaps(span_of(primaries_[owner].candidate.chain.anchors));
  }
  return false;
}

void ChainSelector::add_primary(const RankedChain& candidate) {
  const std::span<const Anchor> chained = candidate.chain.anchors;
  if (only_repeats_a_primary(chained)) return;
  const auto primary = static_cast<std::uint32_t>(primaries_.size());
  const Interval reach = free_bases_around(bases_of(chained.front(), chained.back()));
  primaries_.push_back({candidate, reach, selected_.size()});
  for_each_covered(add_selected(candidate, reach), [&](Interval bases) {
    std::ranges::replace(bins_of(bases), kNone, primary);
    for (const TandemRepeat& repeat :
         repeats_->overlapping({bases.begin - kBinBases, bases.end + kBinBases})) {
      std::uint32_t& owner = repeat_owners_[&repeat - repeats_->all().data()];
      owner = std::min(owner, primary);
    }
  });
}

/// The bases that a new primary chain's alignment may reach: the free bases beside its chain, and
/// then those of other primary chains for a quarter of its length. With much more overlap it would
/// compete with those primary chains, and be dropped.
Interval ChainSelector::free_bases_around(Interval bases) const {
  constexpr Position kLongestReach = 1 << 20;
  const auto is_free = [&](Position offset) { return owners_[offset / kBinBases] == kNone; };
  const Interval whole{0, context_.length(read_)};
  const Interval limits =
      Interval{bases.begin - kLongestReach, bases.end + kLongestReach}.within(whole);
  Interval reach{bases.begin - kBinBases, bases.end + kBinBases};
  while (reach.begin > limits.begin && is_free(reach.begin)) reach.begin -= kBinBases;
  while (reach.end < limits.end && is_free(reach.end)) reach.end += kBinBases;
  const Position overlap = bases.length() / 4 + kBinBases;
  return Interval{reach.begin - overlap, reach.end + overlap}.within(whole);
}

void ChainSelector::add_rival(const RankedChain& rival, PrimaryChain& primary) {
  constexpr int kMaxRivals = 5;
  constexpr int kChanceLoss = 60;  // the score that read errors can cost the true chain
  const RankedChain& best = primary.candidate;
  // A sampled anchor is a whole exact match, while the primary chain's score leaves out the bases
  // whose seeds were too frequent. The two scores are comparable only if the primary chain's
  // anchors were extended too.
  const bool is_overestimated =
      rival.sampled && !best.sampled && !std::ranges::all_of(best.chain.anchors, &Anchor::tandem);
  const int score =
      std::min(rival.chain.score, is_overestimated ? min_chain_score(context_) : INT32_MAX);
  const bool close = score >= best.chain.score - std::max(best.chain.score / 5, kChanceLoss);
  if (close && primary.rivals++ < kMaxRivals) {
    const Interval own = bases_of(rival.chain.anchors.front(), rival.chain.anchors.back());
    add_selected(rival,
                 {std::min(own.begin, primary.bases.begin), std::max(own.end, primary.bases.end)});
  } else if (rival.alt == best.alt) {
    int& score_margin = selected_[primary.selected].score_margin;
    score_margin = std::min(score_margin, best.chain.score - score);
  }
}

/// Where other primary chains own most of a chain's bases, a long run of its anchors may still be
/// the best chain for the bases that are free, as beside a duplication that two parts of a read
/// share.
void ChainSelector::add_free_parts(const RankedChain& candidate) {
  constexpr int kMinScore = 100;
  const auto is_free = [&](const Anchor& anchor) {
    const std::span bins = bins_of(bases_of(anchor, anchor));
    return 2 * std::ranges::count(bins, kNone) > std::ssize(bins);
  };
  const std::span<const Anchor> anchors = candidate.chain.anchors;
  for (auto end = anchors.begin(); end != anchors.end();) {
    const auto first = std::find_if(end, anchors.end(), is_free);
    int score = 0;
    for (end = first; end != anchors.end() && is_free(*end); ++end) score += end->length;
    if (score >= kMinScore) add_primary({{{first, end}, score}, candidate.alt, candidate.sampled});
  }
}

/// Selects a chain. Returns its anchors, with the local matches that extend its two ends. The span
/// is valid until the next call.
std::span<const Anchor> ChainSelector::add_selected(const RankedChain& candidate, Interval bases) {
  const auto& [chained, score] = candidate.chain;
  const Reference& reference = context_.reference();
  const Region region{on_strand(bases, chained.front().reverse, context_.length(read_)),
                      reference.spans()[reference.contig_at(chained.front().position)]};
  const std::size_t start = anchors_.size();
  LocalMatches(context_, read_).add_continued(chained, region, anchors_);

  starts_.push_back(anchors_.size());
  selected_.push_back(
      {{}, region.offsets, candidate.sampled ? 0 : score - min_chain_score(context_) / 2});
  return std::span(anchors_).subspan(start);
}

}  // namespace gpualign

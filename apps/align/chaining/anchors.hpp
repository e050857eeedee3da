// Turns the seed hits of a long read into anchors for chaining.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>

#include "align/chaining/local_matches.hpp"
#include "align/chaining/tandem_repeats.hpp"

namespace gpualign {

/// The anchors and tandem repeats of one read.
struct Anchors {
  /// From the seeds whose hits were all followed. They are sorted by strand and position.
  std::span<const Anchor> followed;
  std::span<const Anchor> sampled;  ///< from a few hits of seeds that have too many to follow
  TandemRepeats repeats;
};

/// Follows the hits of a read's seeds, which means making an anchor of each. Each stretch of 256
/// bases has a budget of hits, which its rarest seeds get first, so a repeat costs a bounded time
/// for each base. A read that has few rare seeds anywhere gets a larger budget, since the copies of
/// its repeat differ in few places.
class AnchorFinder {
 public:
  WEFT_PORTABLE AnchorFinder(const BatchView& batch, const SeedTable& index, ReadIndex read,
                             ScratchSpace& scratch)
      : batch_(batch),
        index_(index),
        read_(read),
        length_(batch.length(read)),
        scratch_(scratch),
        anchors_(scratch, length_ / 16 + 8),
        sampled_(scratch),
        latest_(scratch.filled<std::uint32_t>(1U << kSlotBits, 0)) {}

  /// `seeds` must be sorted by offset, and are reordered.
  WEFT_PORTABLE Anchors find(std::span<SeedHits> seeds) {
    constexpr std::uint64_t kHitsOfAnAssembly = 1U << 20;  // past this, the budget shrinks
    constexpr std::uint64_t kHitsOfARepetitiveRead = 1U << 16;
    constexpr std::size_t kEnoughSeeds = 4;
    constexpr std::uint64_t kHitsInASample = 8;
    const auto has_no_hits = [](const SeedHits& seed) { return seed.hits.count == 0; };
    seeds = seeds.first(seeds.size() - ranges::remove_if(seeds, has_no_hits).size());
    repeats_ = find_tandem_repeats(seeds, index_.seed_length, scratch_);

    const std::uint64_t stretches = length_ / kStretch + 1;
    const auto usual = std::clamp<std::uint64_t>(kHitsOfAnAssembly / stretches, 96, 256);
    const std::span all = cut_into_stretches(seeds, usual);
    std::size_t rare = 0;
    for (const std::span stretch : all) rare += seeds_within_budget(stretch, usual);
    const bool repetitive = 4 * rare < seeds.size();

    bool merges = false;
    for (const std::span stretch : all) {
      const Position begin = ranges::min(stretch, {}, &SeedHits::offset).offset;
      const bool tandem = !overlapping(repeats_, {begin, begin + kStretch}).empty();
      const bool raised = repetitive && !tandem;
      const std::uint64_t budget =
          raised ? std::max(usual, kHitsOfARepetitiveRead / stretches) : usual;
      const std::size_t taken = seeds_within_budget(stretch, budget);
      if (taken < std::min(stretch.size(), +kEnoughSeeds))
        sample(stretch[taken], raised ? budget / kEnoughSeeds : kHitsInASample);

      // Where seeds are left out, each hit is extended to its whole exact match. The copies of a
      // repeat can then be told apart by the lengths of their matches.
      const bool extends = repetitive || (tandem && taken < stretch.size());
      merges |= extends;
      if (!ranges::is_sorted(stretch.first(taken), {}, &SeedHits::offset))
        ranges::sort(stretch.first(taken), {}, &SeedHits::offset);
      for (const SeedHits& seed : stretch.first(taken)) follow(seed, extends);
    }
    sort_and_merge(merges);
    return {anchors_, sampled_, repeats_};
  }

 private:
  static constexpr Position kStretch = 256;
  static constexpr int kSlotBits = 12;

  /// The number of seeds at the front of `stretch` whose hits fit the budget. The first two seeds
  /// may exceed the budget.
  static constexpr std::size_t seeds_within_budget(std::span<const SeedHits> stretch,
                                                   std::uint64_t budget) {
    constexpr std::size_t kMinSeeds = 2;
    constexpr std::uint32_t kMaxHitsOverBudget = 512;
    std::uint64_t hits = 0;
    for (std::size_t taken = 0; taken < stretch.size(); ++taken) {
      const std::uint32_t count = stretch[taken].hits.count;
      hits += count;
      if (hits > budget && (taken >= kMinSeeds || count > kMaxHitsOverBudget)) return taken;
    }
    return stretch.size();
  }

  /// Whether `anchor` contains `match` and the kStretch bases on each side of it, as far as the
  /// read goes.
  static constexpr bool surrounds(const Anchor& anchor, const Anchor& match, int read_length) {
    const Interval near{match.offset - kStretch, match.offset_end() + kStretch};
    return anchor.diagonal() == match.diagonal() && anchor.reverse == match.reverse &&
           Interval{anchor.offset, anchor.offset_end()}.contains(near.within({0, read_length}));
  }

  /// Groups the seeds into stretches of kStretch bases. A stretch that has more hits than the
  /// budget is sorted with its rarest seeds first.
  WEFT_PORTABLE std::span<const std::span<SeedHits>> cut_into_stretches(std::span<SeedHits> seeds,
                                                                        std::uint64_t budget) {
    ScratchVector<std::span<SeedHits>> stretches(scratch_, length_ / kStretch + 1);
    while (!seeds.empty()) {
      const auto end = ranges::find_if(seeds, [&](const SeedHits& seed) {
        return seed.offset >= seeds.front().offset + kStretch;
      });
      const std::span stretch = stretches.push_back({seeds.begin(), end});
      seeds = {end, seeds.end()};
      std::uint64_t hits = 0;
      for (const SeedHits& seed : stretch) hits += seed.hits.count;
      if (hits <= budget) continue;
      ranges::sort(stretch, {},
                   [](const SeedHits& seed) { return std::pair(seed.hits.count, seed.offset); });
    }
    return stretches.span();
  }

  WEFT_PORTABLE void follow(const SeedHits& seed, bool extends) {
    const bool tandem = !overlapping(repeats_, {seed.offset, seed.offset + 1}).empty();
    for (const std::uint64_t entry : std::span(index_.entries + seed.hits.first, seed.hits.count)) {
      Anchor match = anchor_of(seed, entry);
      match.tandem = tandem;
      if (extends) {
        const std::uint32_t latest = latest_on(match.diagonal());
        if (latest >= anchors_.size() || !surrounds(anchors_[latest], match, length_))
          match = extended(match);
      }
      add(match);
    }
  }

  /// Makes anchors of a few of a frequent seed's hits. A hash of the read's name and bases chooses
  /// them, so that reads are spread over the copies of a repeat.
  WEFT_PORTABLE void sample(const SeedHits& seed, std::uint64_t hits) {
    if (sampled_.empty()) tie_break_ = batch_.tie_break(read_);
    for (std::uint64_t i = 0; i < std::min<std::uint64_t>(hits, seed.hits.count); ++i) {
      const std::uint64_t entry =
          index_.entries[seed.hits.first + (tie_break_ / 2 + i) % seed.hits.count];
      sampled_.push_back(extended(anchor_of(seed, entry)));
    }
  }

  WEFT_PORTABLE Anchor anchor_of(const SeedHits& seed, std::uint64_t entry) const {
    const bool reverse = IndexLayout::flipped(entry) != seed.flipped;
    return {index_.layout.position(entry),
            reverse ? length_ - index_.seed_length - seed.offset : seed.offset, index_.seed_length,
            reverse};
  }

  /// Extends a hit far enough to meet the seeds of the next stretch on each side. The match stops
  /// four bases short of a mismatch, so that a mismatch costs its chain as much as one between
  /// merged seeds.
  WEFT_GPU_NOINLINE WEFT_PORTABLE Anchor extended(const Anchor& seed) const {
    constexpr int kMargin = 4;
    const Interval near{seed.offset - 2 * kStretch, seed.offset_end() + 2 * kStretch};
    const Region region{near.within({0, length_}), batch_.reference.contig_around(seed.position)};
    const Anchor match = LocalMatches(batch_, read_).extended(seed, region);
    const bool first = match.offset == 0 || match.position == region.positions.begin;
    const bool last = match.offset_end() == length_ || match.position_end() == region.positions.end;
    const int begin = std::min(seed.offset, match.offset + (first ? 0 : kMargin));
    const int end = std::max(seed.offset_end(), match.offset_end() - (last ? 0 : kMargin));
    return {seed.diagonal() + begin, begin, end - begin, seed.reverse, seed.tandem};
  }

  WEFT_PORTABLE std::uint32_t& latest_on(Position diagonal) {
    return latest_[std::uint64_t(diagonal) * kGolden >> (64 - kSlotBits)];
  }

  /// Merges the match into the latest anchor on its diagonal if they touch, or else appends it.
  /// Where two diagonals share a hash slot, some matches stay unmerged, and chaining joins them.
  WEFT_PORTABLE void add(const Anchor& match) {
    std::uint32_t& latest = latest_on(match.diagonal());
    if (latest < anchors_.size()) {
      Anchor& anchor = anchors_[latest];
      if (anchor.diagonal() == match.diagonal() && anchor.reverse == match.reverse &&
          match.offset <= anchor.offset_end() && anchor.offset <= match.offset_end()) {
        const int begin = std::min(anchor.offset, match.offset);
        const int end = std::max(anchor.offset_end(), match.offset_end());
        anchor = {match.diagonal() + begin, begin, end - begin, match.reverse,
                  anchor.tandem || match.tandem};
        return;
      }
    }
    latest = static_cast<std::uint32_t>(anchors_.size());
    anchors_.push_back(match);
  }

  /// An extended match may have been found twice. Once sorted, its two copies lie close together.
  WEFT_PORTABLE void sort_and_merge(bool merges) {
    ranges::sort(anchors_, {}, [](const Anchor& anchor) {
      return std::pair(std::uint64_t{anchor.reverse} << 63 | anchor.position, anchor.offset);
    });
    if (!merges) return;
    // This works in place, since `add` never writes past the anchor that it is given.
    const std::span<const Anchor> unmerged = anchors_;
    anchors_.clear();
    for (const Anchor anchor : unmerged) add(anchor);
  }

  const BatchView& batch_;
  const SeedTable& index_;
  const ReadIndex read_;
  const int length_;
  ScratchSpace& scratch_;
  std::uint64_t tie_break_ = 0;  ///< the read's hash, set when its first seed is sampled
  TandemRepeats repeats_;
  ScratchVector<Anchor> anchors_;
  ScratchVector<Anchor> sampled_;
  /// The index in `anchors_` of the latest anchor on each diagonal, by a hash of the diagonal.
  std::span<std::uint32_t> latest_;
};

}  // namespace gpualign

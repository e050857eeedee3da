#include "align/chaining/anchors.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "align/chaining/local_matches.hpp"
#include "align/index/hash.hpp"

namespace gpualign {
namespace {

constexpr Position kStretch = 256;

std::uint64_t hits_of(std::span<const SeedHits> seeds) {
  return std::transform_reduce(seeds.begin(), seeds.end(), std::uint64_t{0}, std::plus{},
                               [](const SeedHits& seed) { return seed.hits.count; });
}

/// The number of seeds at the front of `stretch` whose hits fit the budget. The first two seeds may
/// exceed the budget.
std::size_t seeds_within_budget(std::span<const SeedHits> stretch, std::uint64_t budget) {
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

/// Whether `anchor` contains `match` and the kStretch bases on each side of it, as far as the read
/// goes.
bool surrounds(const Anchor& anchor, const Anchor& match, int read_length) {
  const Interval near{match.offset - kStretch, match.offset_end() + kStretch};
  return anchor.diagonal() == match.diagonal() && anchor.reverse == match.reverse &&
         Interval{anchor.offset, anchor.offset_end()}.contains(near.within({0, read_length}));
}

}  // namespace

Anchors AnchorFinder::find(ReadIndex read, std::span<SeedHits> seeds) {
  constexpr std::uint64_t kHitsOfAnAssembly = 1U << 20;  // past this, the budget shrinks
  constexpr std::uint64_t kHitsOfARepetitiveRead = 1U << 16;
  constexpr std::size_t kEnoughSeeds = 4;
  constexpr std::uint64_t kHitsInASample = 8;
  read_ = read;
  anchors_.clear();
  sampled_.clear();
  latest_.fill(0);
  seeds = seeds.first(seeds.size() - std::ranges::remove(seeds, 0U, [](const SeedHits& seed) {
                                       return seed.hits.count;
                                     }).size());
  repeats_.find(seeds, index_.seed_length);

  const std::uint64_t stretches = context_.length(read) / kStretch + 1;
  const auto usual = std::clamp<std::uint64_t>(kHitsOfAnAssembly / stretches, 96, 256);
  cut_into_stretches(seeds, usual);
  std::size_t rare = 0;
  for (const std::span stretch : stretches_) rare += seeds_within_budget(stretch, usual);
  const bool repetitive = 4 * rare < seeds.size();

  bool merges = false;
  for (const std::span stretch : stretches_) {
    const Position begin = std::ranges::min(stretch, {}, &SeedHits::offset).offset;
    const bool tandem = !repeats_.overlapping({begin, begin + kStretch}).empty();
    const bool raised = repetitive && !tandem;
    const std::uint64_t budget =
        raised ? std::max(usual, kHitsOfARepetitiveRead / stretches) : usual;
    const std::size_t taken = seeds_within_budget(stretch, budget);
    if (taken < std::min(stretch.size(), kEnoughSeeds))
      sample(stretch[taken], raised ? budget / kEnoughSeeds : kHitsInASample);

    // Where seeds are left out, each hit is extended to its whole exact match. The copies of a
    // repeat can then be told apart by the lengths of their matches.
    const bool extends = repetitive || (tandem && taken < stretch.size());
    merges |= extends;
    if (!std::ranges::is_sorted(stretch.first(taken), {}, &SeedHits::offset))
      std::ranges::sort(stretch.first(taken), {}, &SeedHits::offset);
    for (const SeedHits& seed : stretch.first(taken)) follow(seed, extends);
  }
  sort_and_merge(merges);
  return {anchors_, sampled_, repeats_};
}

/// Groups the seeds into stretches of kStretch bases. A stretch that has more hits than the budget
/// is sorted with its rarest seeds first.
void AnchorFinder::cut_into_stretches(std::span<SeedHits> seeds, std::uint64_t budget) {
  stretches_.clear();
  while (!seeds.empty()) {
    const auto end = std::ranges::find_if(seeds, [&](const SeedHits& seed) {
      return seed.offset >= seeds.front().offset + kStretch;
    });
    const std::span stretch = stretches_.emplace_back(seeds.begin(), end);
    seeds = {end, seeds.end()};
    if (hits_of(stretch) <= budget) continue;
    std::ranges::sort(stretch, {},
                      [](const SeedHits& seed) { return std::pair(seed.hits.count, seed.offset); });
  }
}

void AnchorFinder::follow(const SeedHits& seed, bool extends) {
  const bool tandem = !repeats_.overlapping({seed.offset, seed.offset + 1}).empty();
  for (const std::uint64_t entry : std::span(index_.entries + seed.hits.first, seed.hits.count)) {
    Anchor match = anchor_of(seed, entry);
    match.tandem = tandem;
    if (extends) {
      const std::uint32_t latest = latest_on(match.diagonal());
      if (latest >= anchors_.size() || !surrounds(anchors_[latest], match, context_.length(read_)))
        match = extended(match);
    }
    add(match);
  }
}

/// Makes anchors of a few of a frequent seed's hits. A hash of the read's name and bases chooses
/// them, so that reads are spread over the copies of a repeat.
void AnchorFinder::sample(const SeedHits& seed, std::uint64_t hits) {
  if (sampled_.empty()) tie_break_ = context_.tie_break(read_);
  for (std::uint64_t i = 0; i < std::min<std::uint64_t>(hits, seed.hits.count); ++i) {
    const std::uint64_t entry =
        index_.entries[seed.hits.first + (tie_break_ / 2 + i) % seed.hits.count];
    sampled_.push_back(extended(anchor_of(seed, entry)));
  }
}

Anchor AnchorFinder::anchor_of(const SeedHits& seed, std::uint64_t entry) const {
  const bool reverse = IndexLayout::flipped(entry) != seed.flipped;
  return {index_.layout.position(entry),
          reverse ? context_.length(read_) - index_.seed_length - seed.offset : seed.offset,
          index_.seed_length, reverse};
}

/// Extends a hit far enough to meet the seeds of the next stretch on each side. The match stops
/// four bases short of a mismatch, so that a mismatch costs its chain as much as one between merged
/// seeds.
Anchor AnchorFinder::extended(const Anchor& seed) const {
  constexpr int kMargin = 4;
  const Reference& reference = context_.reference();
  const Interval near{seed.offset - 2 * kStretch, seed.offset_end() + 2 * kStretch};
  const Region region{near.within({0, context_.length(read_)}),
                      reference.spans()[reference.contig_at(seed.position)]};
  const Anchor match = LocalMatches(context_, read_).extended(seed, region);
  const bool first = match.offset == 0 || match.position == region.positions.begin;
  const bool last =
      match.offset_end() == context_.length(read_) || match.position_end() == region.positions.end;
  const int begin = std::min(seed.offset, match.offset + (first ? 0 : kMargin));
  const int end = std::max(seed.offset_end(), match.offset_end() - (last ? 0 : kMargin));
  return {seed.diagonal() + begin, begin, end - begin, seed.reverse, seed.tandem};
}

std::uint32_t& AnchorFinder::latest_on(Position diagonal) {
  return latest_[std::uint64_t(diagonal) * kGolden >> (64 - kSlotBits)];
}

/// Merges the match into the latest anchor on its diagonal if they touch, or else appends it. Where
/// two diagonals share a hash slot, some matches stay unmerged, and chaining joins them.
void AnchorFinder::add(const Anchor& match) {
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
void AnchorFinder::sort_and_merge(bool merges) {
  std::ranges::sort(anchors_, {}, [](const Anchor& anchor) {
    return std::pair(std::uint64_t{anchor.reverse} << 63 | anchor.position, anchor.offset);
  });
  if (!merges) return;
  unmerged_.swap(anchors_);
  anchors_.clear();
  for (const Anchor& anchor : unmerged_) add(anchor);
}

}  // namespace gpualign

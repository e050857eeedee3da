#include "align/long_reads/anchors.hpp"

#include <algorithm>
#include <tuple>

#include "align/hash.hpp"

namespace gpualign {

std::span<const Anchor> AnchorFinder::find(ReadIndex read, std::span<SeedHits> seeds) {
  constexpr int kStretch = 256;
  const int length = context_.length(read);
  anchors_.clear();
  latest_.fill(0);
  seeds = seeds.first(seeds.size() - std::ranges::remove(seeds, 0U, [](const SeedHits& seed) {
                                       return seed.hits.count;
                                     }).size());
  while (!seeds.empty()) {
    const auto end =
        std::ranges::lower_bound(seeds, seeds.front().offset + kStretch, {}, &SeedHits::offset);
    for (const SeedHits& seed : affordable({seeds.begin(), end})) {
      for (const std::uint64_t entry :
           std::span(index_.entries + seed.hits.first, seed.hits.count)) {
        const bool reverse = IndexLayout::flipped(entry) != seed.flipped;
        add({index_.layout.position(entry),
             reverse ? length - index_.seed_length - seed.offset : seed.offset, index_.seed_length,
             reverse});
      }
    }
    seeds = {end, seeds.end()};
  }
  std::ranges::sort(anchors_, {}, [](const Anchor& anchor) {
    return std::pair(std::uint64_t{anchor.reverse} << 63 | anchor.position, anchor.offset);
  });
  return anchors_;
}

std::span<SeedHits> AnchorFinder::affordable(std::span<SeedHits> stretch) {
  constexpr std::uint64_t kBudget = 256;
  constexpr std::size_t kFewestSeeds = 2;   // which may pass the budget,
  constexpr std::uint32_t kMostHits = 512;  // by so much each
  std::uint64_t hits = 0;
  for (const SeedHits& seed : stretch) hits += seed.hits.count;
  if (hits <= kBudget) return stretch;

  std::ranges::sort(stretch, {},
                    [](const SeedHits& seed) { return std::pair(seed.hits.count, seed.offset); });
  std::size_t taken = 0;
  for (hits = 0; taken < stretch.size(); ++taken) {
    const std::uint32_t count = stretch[taken].hits.count;
    hits += count;
    if (taken < kFewestSeeds ? count > kMostHits : hits > kBudget) break;
  }
  std::ranges::sort(stretch.first(taken), {}, &SeedHits::offset);
  return stretch.first(taken);
}

/// Where two diagonals share a slot, some seeds stay apart, and are joined by chaining.
void AnchorFinder::add(const Anchor& seed) {
  std::uint32_t& latest = latest_[std::uint64_t(seed.diagonal()) * kGolden >> (64 - kSlotBits)];
  if (latest < anchors_.size()) {
    Anchor& anchor = anchors_[latest];
    if (anchor.diagonal() == seed.diagonal() && anchor.reverse == seed.reverse &&
        seed.offset <= anchor.offset_end() && anchor.offset <= seed.offset_end()) {
      const int begin = std::min(anchor.offset, seed.offset);
      const int end = std::max(anchor.offset_end(), seed.offset_end());
      anchor = {seed.diagonal() + begin, begin, end - begin, seed.reverse};
      return;
    }
  }
  latest = static_cast<std::uint32_t>(anchors_.size());
  anchors_.push_back(seed);
}

}  // namespace gpualign

// From a read's seeds to its distinct diagonals. The rarest seeds go first, and a budget bounds
// what a repeat can cost.
#pragma once

#include <algorithm>
#include <span>

#include <weft/core/portable.hpp>

#include "align/stages/items.hpp"

namespace gpualign {

struct HitBudget {
  std::uint32_t candidates;  ///< a seed is started only below this, and may have as many hits
  std::uint32_t hits;

  /// A read that needs more than the sparse one is no case for sparse seeds.
  static constexpr HitBudget of(bool dense) {
    return dense ? HitBudget{256, 4096} : HitBudget{16, 128};
  }
  constexpr std::uint32_t most_candidates() const { return 2 * candidates; }
};

/// A candidate's strand and diagonal, as a number below kDiagonalKeys.
inline constexpr std::uint64_t kDiagonalKeys = std::uint64_t{1} << 37;
constexpr std::uint64_t key_of(const Candidate& candidate) {
  return (std::uint64_t(candidate.diagonal) << 1 | candidate.reverse) % kDiagonalKeys;
}

/// The most of these seeds, given from left to right, that do not overlap.
constexpr int depth_of(std::span<const SeedHits> seeds, int seed_length) {
  int depth = 0;
  int covered = 0;
  for (const SeedHits& seed : seeds) {
    const int margin = seed.narrowed ? SeedShape::kContext : 0;
    const int end = seed.offset + seed_length + margin;
    if (seed.offset - margin >= covered) {
      ++depth;
      covered = end;
    } else {
      covered = std::min(covered, end);
    }
  }
  return depth;
}

/// `offer(candidate)` keeps it and says so, unless it has one with that key. Reorders the seeds.
template <class Offer>
constexpr void enumerate_hits(const SeedTable& index, int read_length, std::span<SeedHits> seeds,
                              Evidence& evidence, Offer offer) {
  constexpr std::uint32_t kSample = 32;  // of the hits of a read whose every seed is over budget
  const HitBudget budget = HitBudget::of(evidence.dense);
  std::uint32_t candidates = 0;
  const auto enumerate = [&](const SeedHits& seed, std::size_t stride) {
    const int mirrored = read_length - index.seed_length - seed.offset;
    for (std::size_t i = 0; i < seed.hits.count; i += stride) {
      const std::uint64_t entry = index.entries[seed.hits.first + i];
      const bool reverse = IndexLayout::flipped(entry) != seed.flipped;
      const int anchor = reverse ? mirrored : seed.offset;
      const Position diagonal = index.layout.position(entry) - anchor;
      if (offer(Candidate{seed.parent, anchor, diagonal, reverse})) ++candidates;
    }
  };
  const auto is_rarer = [](const SeedHits& a, const SeedHits& b) {
    return a.hits.count != b.hits.count ? a.hits.count < b.hits.count : a.offset < b.offset;
  };
  const auto is_left_of = [](const SeedHits& a, const SeedHits& b) { return a.offset < b.offset; };

  std::uint64_t all_hits = 0;
  for (const SeedHits& seed : seeds) {
    all_hits += seed.hits.count;
    evidence.repetitive |= seed.narrowed;
  }
  const bool affordable = all_hits <= budget.candidates;
  if (!affordable) weft::sort_in_place(seeds, is_rarer);
  std::size_t taken = 0;
  for (std::uint32_t hits = 0; taken < seeds.size(); ++taken) {
    const std::uint32_t count = seeds[taken].hits.count;
    hits += count;
    const bool over =
        candidates >= budget.candidates || count > budget.candidates || hits > budget.hits;
    if (over && !affordable) break;
    enumerate(seeds[taken], 1);
  }
  if (taken < seeds.size()) {
    evidence.repetitive = true;
    const SeedHits& next = seeds[taken];
    if (candidates == 0 && evidence.dense) enumerate(next, next.hits.count / kSample + 1);
  }
  if (!affordable) weft::sort_in_place(seeds.first(taken), is_left_of);
  evidence.depth = depth_of(seeds.first(taken), index.seed_length);
}

}  // namespace gpualign

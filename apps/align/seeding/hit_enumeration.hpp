// Turns a read's seeds into candidates on distinct diagonals. To follow a seed is to make a
// candidate of each of its hits. The rarest seeds are followed first, and a budget limits the work
// that a repeat can cause. The read's Evidence records which seeds were followed.
#pragma once

#include <algorithm>
#include <span>

#include <weft/core/portable_ranges.hpp>

#include "align/batch/items.hpp"

namespace gpualign {

/// A read of at most this many bases may have an error in every one of its seeds.
inline constexpr int kVeryShortRead = 60;

struct HitBudget {
  /// A seed is followed only while the read has fewer candidates than this, and only if the seed
  /// has at most this many hits.
  std::uint32_t candidates;
  std::uint32_t hits;         ///< the maximum total of the hits of those seeds
  std::uint32_t reserve = 0;  ///< extra hits, for parts of the read that still have none
  /// Frequent seeds are skipped once the bases that have hits add up to this many seed lengths.
  int enough_seeds = 0;

  /// A longer read has more seeds to choose the rare ones from, and needs a smaller budget.
  static constexpr HitBudget of(Round round, int read_length) {
    const auto scaled = [&](std::uint32_t for_the_shortest) {
      return for_the_shortest * 40 / static_cast<std::uint32_t>(std::clamp(read_length, 40, 160));
    };
    switch (round) {
      case Round::sparse: return {16, 128, 0, 4};
      case Round::dense: return {scaled(256), scaled(4096), 256, 4};
      default: return {scaled(1024), scaled(16'384), 30'720, 64};
    }
  }
  constexpr std::uint32_t max_candidates() const { return 2 * candidates + reserve; }
};

inline constexpr std::uint32_t kMaxCandidates = HitBudget::of(Round::thorough, 0).max_candidates();

/// A candidate's strand and diagonal, as a number below kDiagonalKeys.
inline constexpr std::uint64_t kDiagonalKeys = std::uint64_t{1} << 37;
constexpr std::uint64_t key_of(const Candidate& candidate) {
  return (std::uint64_t(candidate.diagonal) << 1 | candidate.reverse) % kDiagonalKeys;
}

/// `offer(candidate)` keeps the candidate and returns true, unless it already has one with that
/// key.
template <class Offer>
class HitEnumerator {
 public:
  constexpr HitEnumerator(const SeedTable& index, int read_length, Evidence& evidence, Offer offer)
      : index_(index),
        read_length_(read_length),
        evidence_(evidence),
        budget_(HitBudget::of(evidence.round, read_length)),
        offer_(offer) {}

  /// In the sparse and dense rounds, the seeds must be ordered by offset. The call overwrites them.
  WEFT_PORTABLE void enumerate(std::span<SeedHits> seeds) {
    std::uint64_t all_hits = 0;
    for (const SeedHits& seed : seeds) {
      all_hits += seed.hits.count;
      evidence_.repetitive |= seed.narrowed;
    }
    if (all_hits <= budget_.candidates && evidence_.round != Round::thorough) {
      for (const SeedHits& seed : seeds) follow(seed);
      return note_followed(seeds);
    }

    seeds = without_inexact_misses(seeds);
    weft::ranges::sort(seeds, [](const SeedHits& a, const SeedHits& b) {
      if (a.hits.count != b.hits.count) return a.hits.count < b.hits.count;
      if (a.offset != b.offset) return a.offset < b.offset;
      if (a.hits.first != b.hits.first) return a.hits.first < b.hits.first;
      return a.flipped != b.flipped ? b.flipped : b.narrowed && !a.narrowed;
    });
    std::size_t followed = follow_the_rarest(seeds);
    if (budget_.reserve > 0) followed = spend_the_reserve(seeds, followed);
    evidence_.repetitive |= followed < seeds.size();
    if (followed < seeds.size() && candidates_ == 0 && evidence_.round == Round::dense)
      follow_a_sample(seeds[followed], 32);

    weft::ranges::sort(seeds.first(followed), [](const SeedHits& a, const SeedHits& b) {
      return a.offset != b.offset ? a.offset < b.offset : b.narrowed && !a.narrowed;
    });
    note_followed(seeds.first(followed));
  }

 private:
  struct Extent {
    int begin;
    int end;
    bool reverse = false;
  };

  /// The bases of the read that all of a seed's hits match.
  constexpr Extent extent_of(const SeedHits& seed) const {
    const int margin = seed.narrowed ? SeedShape::kContext : 0;
    return {seed.offset - margin, seed.offset + index_.seed_length + margin};
  }

  constexpr std::uint64_t slices_of(const SeedHits& seed) const {
    return ReadPart::of(extent_of(seed), read_length_).mask();
  }

  /// Slices are coarse, so the bases with hits are rounded to whole seeds.
  WEFT_PORTABLE bool has_enough() const {
    const int bases = weft::count_ones(with_hits_) * read_length_ / ReadPart::kSlices;
    return bases + index_.seed_length / 2 >= budget_.enough_seeds * index_.seed_length;
  }

  constexpr void follow(const SeedHits& seed, std::size_t stride = 1) {
    const int mirrored = read_length_ - index_.seed_length - seed.offset;
    for (std::size_t i = 0; i < seed.hits.count; i += stride) {
      const std::uint64_t entry = index_.entries[seed.hits.first + i];
      const bool reverse = IndexLayout::flipped(entry) != seed.flipped;
      const int offset = reverse ? mirrored : seed.offset;
      const Position diagonal = index_.layout.position(entry) - offset;
      // The ends of an inexact seed may lie outside the read, but its middle does not.
      const int anchor = seed.inexact ? offset + index_.seed_length / 2 : offset;
      if (offer_(Candidate{seed.parent, anchor, diagonal, reverse, seed.inexact})) ++candidates_;
    }
  }

  constexpr void follow_a_sample(const SeedHits& seed, std::uint32_t most) {
    follow(seed, seed.hits.count / most + 1);
  }

  /// Removes the inexact seeds that have no hits. Most have none, and that says nothing about the
  /// read.
  static constexpr std::span<SeedHits> without_inexact_misses(std::span<SeedHits> seeds) {
    std::size_t kept = 0;
    for (const SeedHits& seed : seeds)
      if (!seed.inexact || seed.hits.count > 0) seeds[kept++] = seed;
    return seeds.first(kept);
  }

  /// Returns how many of the seeds it followed. It stops when the budget is spent, or when enough
  /// of the read has hits and the next seed is in a repeat.
  WEFT_PORTABLE std::size_t follow_the_rarest(std::span<const SeedHits> rarest_first) {
    constexpr std::uint32_t kFewHits = 4;
    std::size_t followed = 0;
    for (std::uint32_t hits = 0; followed < rarest_first.size(); ++followed) {
      const SeedHits& seed = rarest_first[followed];
      const std::uint32_t count = seed.hits.count;
      hits += count;
      if (candidates_ >= budget_.candidates || count > budget_.candidates || hits > budget_.hits ||
          (count > kFewHits && has_enough())) {
        break;
      }
      follow(seed);
      if (count > 0 && !seed.inexact) with_hits_ |= slices_of(seed);
    }
    return followed;
  }

  /// A rare seed says nothing about the rest of the read, so this follows the rarest seed of each
  /// part that still has no hits. In the thorough round, it follows a sample of the hits of a seed
  /// that is too frequent even for the reserve. Moves the seeds that it follows in full to the
  /// front, and returns the new number of followed seeds.
  WEFT_PORTABLE std::size_t spend_the_reserve(std::span<SeedHits> rarest_first,
                                              std::size_t followed) {
    constexpr std::uint32_t kSample = 256;
    const bool last_round = evidence_.round == Round::thorough;
    // The seeds of a very short read overlap, so one that is rare only because of an error would
    // keep all the others from being followed.
    if (last_round && read_length_ <= kVeryShortRead) with_hits_ = 0;

    std::uint32_t left = budget_.reserve;
    for (std::size_t i = followed; i < rarest_first.size(); ++i) {
      const SeedHits seed = rarest_first[i];
      if (has_enough()) break;
      if (seed.hits.count > left && (!last_round || left < kSample)) break;
      if (seed.inexact || (slices_of(seed) & with_hits_) != 0) continue;
      with_hits_ |= slices_of(seed);
      if (seed.hits.count > left) {
        follow_a_sample(seed, kSample);
        left -= kSample;
        continue;
      }
      follow(seed);
      left -= seed.hits.count;
      rarest_first[i] = rarest_first[followed];
      rarest_first[followed++] = seed;
    }
    return followed;
  }

  /// Records in the evidence a largest subset of these seeds in which no two overlap. The seeds are
  /// ordered by offset.
  constexpr void note_followed(std::span<const SeedHits> seeds) {
    int covered = 0;
    for (const SeedHits& seed : seeds) {
      if (seed.inexact) continue;
      const Extent extent = extent_of(seed);
      if (extent.begin < covered) {
        covered = std::min(covered, extent.end);
        continue;
      }
      covered = extent.end;
      const int middle = seed.offset + index_.seed_length / 2;
      evidence_.followed |= std::uint64_t{1} << ReadPart::slice_of(middle, read_length_);
    }
  }

  const SeedTable& index_;
  const int read_length_;
  Evidence& evidence_;
  const HitBudget budget_;
  Offer offer_;
  std::uint32_t candidates_ = 0;
  std::uint64_t with_hits_ = 0;  ///< the slices of the read in which a followed seed had hits
};

}  // namespace gpualign

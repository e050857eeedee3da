// Turns the seed hits of a long read into anchors for chaining.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "align/batch/context.hpp"
#include "align/chaining/anchor.hpp"
#include "align/chaining/tandem_repeats.hpp"

namespace gpualign {

/// The anchors and tandem repeats of one read.
struct Anchors {
  /// From the seeds whose hits were all followed. They are sorted by strand and position.
  std::span<const Anchor> followed;
  std::span<const Anchor> sampled;  ///< from a few hits of seeds that have too many to follow
  const TandemRepeats& repeats;
};

/// Follows the hits of a read's seeds, which means making an anchor of each. Each stretch of 256
/// bases has a budget of hits, which its rarest seeds get first, so a repeat costs a bounded time
/// for each base. A read that has few rare seeds anywhere gets a larger budget, since the copies of
/// its repeat differ in few places.
class AnchorFinder {
 public:
  explicit AnchorFinder(const Context& context)
      : context_(context), index_(context.index().table()) {}

  /// `seeds` must be sorted by offset, and are reordered.
  Anchors find(ReadIndex read, std::span<SeedHits> seeds);

 private:
  static constexpr int kSlotBits = 12;

  void cut_into_stretches(std::span<SeedHits> seeds, std::uint64_t budget);
  void follow(const SeedHits& seed, bool extends);
  void sample(const SeedHits& seed, std::uint64_t hits);
  Anchor anchor_of(const SeedHits& seed, std::uint64_t entry) const;
  Anchor extended(const Anchor& seed) const;
  std::uint32_t& latest_on(Position diagonal);
  void add(const Anchor& match);
  void sort_and_merge(bool merges);

  const Context& context_;
  const SeedTable index_;
  ReadIndex read_ = 0;
  std::uint64_t tie_break_ = 0;  ///< the read's hash, set when its first seed is sampled
  TandemRepeats repeats_;
  std::vector<std::span<SeedHits>> stretches_;
  std::vector<Anchor> anchors_;
  std::vector<Anchor> unmerged_;
  std::vector<Anchor> sampled_;
  /// The index in `anchors_` of the latest anchor on each diagonal, by a hash of the diagonal.
  std::array<std::uint32_t, 1U << kSlotBits> latest_{};
};

}  // namespace gpualign

#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "align/batch/context.hpp"
#include "align/chaining/anchor.hpp"
#include "align/chaining/tandem_repeats.hpp"

namespace gpualign {

/// What the index shows of a read.
struct Anchors {
  std::span<const Anchor> followed;  ///< by strand and position, from seeds with all their hits
  std::span<const Anchor> sampled;   ///< from some hits of seeds that have too many to follow
  const TandemRepeats& repeats;
};

/// Follows the hits of a read's seeds. Each stretch of 256 bases has a budget of hits, which its
/// rarest seeds get first, so a repeat costs a bounded time for each base. A read that has few rare
/// seeds anywhere gets a larger budget, since its copies differ in few places.
class AnchorFinder {
 public:
  explicit AnchorFinder(const Context& context)
      : context_(context), index_(context.index().table()) {}

  /// The seeds come from left to right, and are reordered.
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
  std::uint64_t tie_break_ = 0;  ///< of the read, once a seed has been sampled
  TandemRepeats repeats_;
  std::vector<std::span<SeedHits>> stretches_;
  std::vector<Anchor> anchors_;
  std::vector<Anchor> unmerged_;
  std::vector<Anchor> sampled_;
  std::array<std::uint32_t, 1U << kSlotBits> latest_{};  ///< anchor, by a hash of its diagonal
};

}  // namespace gpualign

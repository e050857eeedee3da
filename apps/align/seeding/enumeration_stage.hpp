// Runs the HitEnumerator for each read, and emits the first candidate on each diagonal.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "align/batch/stage.hpp"
#include "align/index/hash.hpp"
#include "align/seeding/hit_enumeration.hpp"

namespace gpualign {

/// A hash set of strands and diagonals. A bitmap says which slots are in use, so that only the
/// bitmap has to be cleared.
class DiagonalSet {
 public:
  /// The set stays less than half full.
  WEFT_PORTABLE DiagonalSet(std::size_t max_members, ScratchSpace& scratch)
      : slot_bits_(6 + weft::significant_bits(max_members / 32)),
        keys_(scratch.allocate<std::uint64_t>(std::size_t{1} << slot_bits_)),
        used_(scratch.filled<std::uint64_t>(keys_.size() / 64, 0)) {}

  /// Returns false if the set already holds the candidate's strand and diagonal.
  constexpr bool insert(const Candidate& candidate) const {
    const std::uint64_t key = key_of(candidate);
    std::size_t slot = key * kGolden >> (64 - slot_bits_);
    for (; (used_[slot / 64] >> slot % 64 & 1) != 0; slot = (slot + 1) & (keys_.size() - 1)) {
      if (keys_[slot] == key) return false;
    }
    used_[slot / 64] |= std::uint64_t{1} << slot % 64;
    keys_[slot] = key;
    return true;
  }

 private:
  int slot_bits_;
  std::span<std::uint64_t> keys_;
  std::span<std::uint64_t> used_;
};

struct EnumerateHits : SeedSearchStage<weft::PerParent<SeedHits, Channel<Candidate>>> {
  SeedTable index;

  EnumerateHits(Context& context, auto& memory)
      : SeedSearchStage(context, memory), index(context.index_in(memory)) {}

  WEFT_PORTABLE void operator()(FamilyOf<SeedHits> family, ScratchSpace& scratch,
                                auto& emit) const {
    const auto [read, seeds] = family;
    std::size_t hits = 0;
    for (const SeedHits& seed : seeds) hits += seed.hits.count;
    const HitBudget budget = HitBudget::of(evidence[read].round, batch.length(read));
    const DiagonalSet seen(std::min<std::size_t>(hits, budget.max_candidates()), scratch);
    const auto offer = [&](const Candidate& candidate) {
      const bool is_new = seen.insert(candidate);
      if (is_new) emit(candidate);
      return is_new;
    };
    HitEnumerator(index, batch.length(read), evidence[read], offer).enumerate(seeds);
  }
};

}  // namespace gpualign

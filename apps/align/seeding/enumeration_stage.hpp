// Runs the HitEnumerator for each read, and emits the first candidate on each diagonal.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "align/batch/stage.hpp"
#include "align/index/hash.hpp"
#include "align/seeding/hit_enumeration.hpp"

namespace gpualign {

/// A hash set of strands and diagonals, in memory that is not initialised. A bitmap says which
/// slots are in use, so that only the bitmap has to be cleared:
///
///   [ a key for each slot | a bit for each slot ]
class DiagonalSet {
 public:
  /// The memory for a set that stays less than half full.
  WEFT_PORTABLE static std::size_t words_for(std::size_t max_members) {
    const std::size_t slots = std::size_t{64} << weft::significant_bits(max_members / 32);
    return slots + slots / 64;
  }

  /// `words` has a size that `words_for` returned.
  WEFT_PORTABLE explicit DiagonalSet(std::span<std::uint64_t> words)
      : slot_bits_(weft::significant_bits(words.size()) - 1),
        keys_(words.first(std::size_t{1} << slot_bits_)),
        used_(words.subspan(keys_.size())) {
    for (std::uint64_t& bits : used_) bits = 0;
  }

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

struct EnumerateHits : PlainStep<weft::PerParent<SeedHits, weft::Channel<Candidate>>> {
  SeedTable index;
  ReadLayout reads;
  std::span<Evidence> evidence;

  EnumerateHits(Context& context, auto& memory)
      : index(index_in(context, memory)),
        reads(reads_in(context, memory).layout),
        evidence(memory.update(std::span(context.evidence))) {}

  WEFT_PORTABLE weft::Needs needs(std::span<const SeedHits> seeds) const {
    const ReadIndex read = seeds.front().parent;
    std::size_t hits = 0;
    for (const SeedHits& seed : seeds) hits += seed.hits.count;
    const HitBudget budget = HitBudget::of(evidence[read].round, reads.length(read));
    const std::size_t candidates = std::min<std::size_t>(hits, budget.max_candidates());
    return {.outputs = candidates, .scratch = DiagonalSet::words_for(candidates)};
  }

  WEFT_PORTABLE void operator()(std::span<SeedHits> seeds, std::span<Scratch> scratch,
                                auto& emit) const {
    const ReadIndex read = seeds.front().parent;
    const DiagonalSet seen(scratch);
    const auto offer = [&](const Candidate& candidate) {
      const bool is_new = seen.insert(candidate);
      if (is_new) emit(candidate);
      return is_new;
    };
    HitEnumerator(index, reads.length(read), evidence[read], offer).enumerate(seeds);
  }
};

}  // namespace gpualign

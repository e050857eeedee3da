#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>

#include "align/batch/batch_view.hpp"

namespace gpualign {

struct TandemRepeat {
  Interval span;  ///< in the read, along the strand that was sequenced
  int period;     ///< the shortest distance between two copies of a seed
};

/// A read's repeats are ordered from left to right, and do not overlap.
using TandemRepeats = std::span<const TandemRepeat>;

/// Finds the stretches of a read in which its seeds recur within 256 bases. Every seed must have
/// hits, and the seeds must be sorted by offset.
WEFT_PORTABLE inline TandemRepeats find_tandem_repeats(std::span<const SeedHits> seeds,
                                                       int seed_length, ScratchSpace& scratch) {
  constexpr int kLongestPeriod = 256;
  constexpr int kLongestInterruption = 128;
  constexpr int kShortestRepeat = 96;
  constexpr int kSlotBits = 8;
  // The latest occurrence of each seed in the read, by a hash of its first hit.
  const std::span latest = scratch.filled<const SeedHits*>(1U << kSlotBits, nullptr);
  ScratchVector<TandemRepeat> repeats(scratch);
  for (const SeedHits& seed : seeds) {
    const SeedHits* const before =
        std::exchange(latest[seed.hits.first * kGolden >> (64 - kSlotBits)], &seed);
    if (before == nullptr || before->hits != seed.hits || before->flipped != seed.flipped ||
        seed.offset - before->offset > kLongestPeriod) {
      continue;
    }
    TandemRepeat repeat{{before->offset, seed.offset + seed_length}, seed.offset - before->offset};
    for (; !repeats.empty(); repeats.pop_back()) {
      const TandemRepeat& last = repeats.back();
      if (last.span.end + kLongestInterruption < repeat.span.begin) break;
      repeat.span.begin = std::min(repeat.span.begin, last.span.begin);
      repeat.period = std::min(repeat.period, last.period);
    }
    repeats.push_back(repeat);
  }
  repeats.erase_if(
      [](const TandemRepeat& repeat) { return repeat.span.length() < kShortestRepeat; });
  return repeats.span();
}

}  // namespace gpualign

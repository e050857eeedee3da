#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "align/batch/items.hpp"

namespace gpualign {

struct TandemRepeat {
  Interval bases;  ///< along the strand that was sequenced
  int period;      ///< the shortest distance between two copies of a seed
};

/// The tandem repeats of a read: the stretches in which its seeds recur within 256 bases.
class TandemRepeats {
 public:
  /// Every seed must have hits, and the seeds must be sorted by offset.
  void find(std::span<const SeedHits> seeds, int seed_length);

  /// The repeats are ordered from left to right, and do not overlap.
  std::span<const TandemRepeat> all() const { return repeats_; }
  std::span<const TandemRepeat> overlapping(Interval bases) const;

 private:
  static constexpr int kSlotBits = 8;

  std::vector<TandemRepeat> repeats_;
  /// The latest occurrence of each seed in the read, by a hash of its first hit.
  std::array<const SeedHits*, 1U << kSlotBits> latest_{};
};

}  // namespace gpualign

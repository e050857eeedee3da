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
  /// The seeds have hits, and come from left to right.
  void find(std::span<const SeedHits> seeds, int seed_length);

  /// From left to right. They do not overlap.
  std::span<const TandemRepeat> all() const { return repeats_; }
  std::span<const TandemRepeat> overlapping(Interval bases) const;

 private:
  static constexpr int kSlotBits = 8;

  std::vector<TandemRepeat> repeats_;
  std::array<const SeedHits*, 1U << kSlotBits> latest_{};  ///< seed, by a hash of its first hit
};

}  // namespace gpualign

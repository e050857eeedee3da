#include "align/chaining/tandem_repeats.hpp"

#include <algorithm>
#include <utility>

#include "align/index/hash.hpp"

namespace gpualign {

void TandemRepeats::find(std::span<const SeedHits> seeds, int seed_length) {
  constexpr int kLongestPeriod = 256;
  constexpr int kLongestInterruption = 128;
  constexpr int kShortestRepeat = 96;
  repeats_.clear();
  latest_.fill(nullptr);
  for (const SeedHits& seed : seeds) {
    const SeedHits* const before =
        std::exchange(latest_[seed.hits.first * kGolden >> (64 - kSlotBits)], &seed);
    if (before == nullptr || before->hits != seed.hits || before->flipped != seed.flipped ||
        seed.offset - before->offset > kLongestPeriod) {
      continue;
    }
    TandemRepeat repeat{{before->offset, seed.offset + seed_length}, seed.offset - before->offset};
    for (; !repeats_.empty(); repeats_.pop_back()) {
      const TandemRepeat& last = repeats_.back();
      if (last.bases.end + kLongestInterruption < repeat.bases.begin) break;
      repeat.bases.begin = std::min(repeat.bases.begin, last.bases.begin);
      repeat.period = std::min(repeat.period, last.period);
    }
    repeats_.push_back(repeat);
  }
  std::erase_if(repeats_,
                [](const TandemRepeat& repeat) { return repeat.bases.length() < kShortestRepeat; });
}

std::span<const TandemRepeat> TandemRepeats::overlapping(Interval bases) const {
  const auto first = std::ranges::partition_point(
      repeats_, [&](const TandemRepeat& repeat) { return repeat.bases.end <= bases.begin; });
  return {first, std::partition_point(first, repeats_.end(), [&](const TandemRepeat& repeat) {
            return repeat.bases.begin < bases.end;
          })};
}

}  // namespace gpualign

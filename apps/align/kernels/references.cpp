// What the write-once kernels must compute, an entry or a base at a time.
#include <algorithm>
#include <cstdlib>

#include "align/kernels/seed_lookup.hpp"
#include "align/kernels/ungapped_extension.hpp"

namespace gpualign {

void SeedLookup::run_reference() const {
  const int ignored = layout.place_bits + ignored_bits;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const std::uint64_t bucket = layout.bucket(keys[i]);
    const std::uint64_t wanted = layout.entry(keys[i], 0, false) >> ignored;
    hits[i] = {.first = starts[bucket]};
    for (std::uint32_t entry = starts[bucket]; entry < starts[bucket + 1]; ++entry) {
      if (entries[entry] >> ignored < wanted) ++hits[i].first;
      if (entries[entry] >> ignored == wanted) ++hits[i].count;
    }
  }
}

void UngappedExtension::run_reference() const {
  const auto base = [](const std::uint8_t* bases, Position position) {
    position += PackedBases::kMargin;
    return bases[position / 4] >> position % 4 * 2 & 3;
  };
  for (std::size_t i = 0; i < rays.size(); ++i) {
    const auto [from, to, shift] = rays[i];
    const auto length = static_cast<int>(std::abs(to - from));
    Reach& best = reaches[i] = {};
    int score = 0;
    int done = 0;
    while (done < length && best.deepest_dip <= scores.drop_off) {
      const Position at = to < from ? from - 1 - done : from + done;
      score += base(reads, at) == base(reference, at + shift) ? scores.match : -scores.mismatch;
      ++done;
      if (score > best.score) best = {done, score, best.deepest_dip};
      best.deepest_dip = std::max(best.deepest_dip, best.score - score);
    }
    if (done == length && score + scores.end_bonus > best.score)
      best = {done, score, best.deepest_dip};
  }
}

}  // namespace gpualign

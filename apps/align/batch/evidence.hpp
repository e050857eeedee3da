// What the search for one read may have missed. It decides whether the read is searched for again,
// and bounds its mapping quality.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include <weft/core/portable.hpp>

#include "align/input/limits.hpp"

namespace gpualign {

/// Each round looks up more seeds and follows more hits, for the reads that the one before it left
/// in doubt.
enum class Round : std::uint8_t { sparse, dense, thorough };

/// Some of a read's bases, in 64ths of its length along the strand that was sequenced.
struct ReadPart {
  static constexpr int kSlices = 64;

  std::uint8_t begin = 0;
  std::uint8_t end = 0;

  static constexpr int slice_of(int offset, int read_length) {
    static_assert(kMaxReadLength * kSlices <= INT32_MAX);
    return offset * kSlices / read_length;
  }

  /// `aligned` has a `begin`, an `end` and a `reverse`.
  template <class Alignment>
  static constexpr ReadPart of(const Alignment& aligned, int read_length) {
    const int first = aligned.reverse ? read_length - aligned.end : aligned.begin;
    const int last = aligned.reverse ? read_length - aligned.begin : aligned.end;
    return {static_cast<std::uint8_t>(slice_of(first, read_length)),
            static_cast<std::uint8_t>(slice_of(last, read_length))};
  }

  /// A bit for each of its slices.
  constexpr std::uint64_t mask() const {
    return begin < end ? ~std::uint64_t{0} >> (kSlices - (end - begin)) << begin : 0;
  }

  /// Whether the two share half of the shorter.
  constexpr bool competes_with(ReadPart other) const {
    return 2 * (std::min(end, other.end) - std::max(begin, other.begin)) >=
           std::min(end - begin, other.end - other.begin);
  }
};

/// Loci for one part of a read that were seen, but not aligned.
struct DroppedLoci {
  std::int32_t adjusted_score = 0;  ///< of the best
  std::uint16_t count = 0;          ///< of those that have this clip-adjusted score
  ReadPart part;
};

struct Evidence {
  /// A bit for the slice at the middle of each of some seeds that do not overlap, and whose hits
  /// were all followed. A locus that was not seen differs from the read in each of these seeds.
  std::uint64_t followed = 0;
  std::array<DroppedLoci, 2> dropped;
  std::int32_t dropped_hope =
      0;  ///< the most clip-adjusted score that aligning a dropped locus might have given
  Round round = Round::sparse;
  bool repetitive = false;  ///< some hits were not followed
  bool tandem = false;      ///< some of the read's bases match on two diagonals of one band

  /// The fewest differences that an unseen locus has: in the whole read, or in a part of it.
  WEFT_PORTABLE int depth() const { return weft::count_ones(followed); }
  WEFT_PORTABLE int depth_in(ReadPart part) const {
    return weft::count_ones(followed & part.mask());
  }

  constexpr bool has_dropped() const { return dropped[0].count > 0; }

  /// Of a read with more than two parts, it keeps the two with the best dropped loci.
  constexpr void drop(ReadPart part, int adjusted_score) {
    DroppedLoci* slot = &dropped[dropped[0].adjusted_score <= dropped[1].adjusted_score ? 0 : 1];
    bool same_part = false;
    for (DroppedLoci& loci : dropped) {
      if (same_part || loci.count == 0 || !loci.part.competes_with(part)) continue;
      slot = &loci;
      same_part = true;
    }
    if (adjusted_score > slot->adjusted_score) {
      *slot = {adjusted_score, 1, part};
    } else if (same_part && adjusted_score == slot->adjusted_score && slot->count < UINT16_MAX) {
      ++slot->count;
    }
  }
};

}  // namespace gpualign

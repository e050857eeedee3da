// Records which loci the seed search for one short read may have missed. This evidence decides
// whether the read goes on to another round of search, and limits its mapping quality.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include <weft/core/portable.hpp>

#include "align/input/limits.hpp"

namespace gpualign {

/// The rounds of the seed search. Each looks up more seeds and follows more hits, for only the
/// reads whose best alignment is still uncertain after the previous round.
enum class Round : std::uint8_t { sparse, dense, thorough };

/// An interval of a read, in slices of 1/64 of its length, along the strand that was sequenced.
struct ReadPart {
  static constexpr int kSlices = 64;

  std::uint8_t begin = 0;
  std::uint8_t end = 0;

  static constexpr int slice_of(int offset, int read_length) {
    static_assert(kMaxReadLength * kSlices <= INT32_MAX);
    return offset * kSlices / read_length;
  }

  /// The part of the read that an alignment covers. `aligned` has `begin`, `end` and `reverse`.
  template <class Alignment>
  static constexpr ReadPart of(const Alignment& aligned, int read_length) {
    const int first = aligned.reverse ? read_length - aligned.end : aligned.begin;
    const int last = aligned.reverse ? read_length - aligned.begin : aligned.end;
    return {static_cast<std::uint8_t>(slice_of(first, read_length)),
            static_cast<std::uint8_t>(slice_of(last, read_length))};
  }

  /// A bit mask of the slices that this part covers.
  constexpr std::uint64_t mask() const {
    return begin < end ? ~std::uint64_t{0} >> (kSlices - (end - begin)) << begin : 0;
  }

  /// Whether the two parts overlap by at least half of the shorter one.
  constexpr bool competes_with(ReadPart other) const {
    return 2 * (std::min(end, other.end) - std::max(begin, other.begin)) >=
           std::min(end - begin, other.end - other.begin);
  }
};

/// Candidate loci for one part of a read that the seeds found, but that were not aligned.
struct DroppedLoci {
  std::int32_t adjusted_score = 0;  ///< the best clip-adjusted score among them
  std::uint16_t count = 0;          ///< the number of loci that have that score
  ReadPart part;
};

struct Evidence {
  /// Marks non-overlapping seeds whose hits were all followed, each by the bit of the ReadPart
  /// slice at its middle. A locus that the search missed differs from the read in each of these
  /// seeds.
  std::uint64_t followed = 0;
  std::array<DroppedLoci, 2> dropped;
  /// The highest clip-adjusted score that aligning a dropped locus might have given.
  std::int32_t dropped_score_bound = 0;
  Round round = Round::dense;
  bool repetitive = false;  ///< some hits were not followed
  bool tandem = false;      ///< some of the read's bases match on two diagonals of one band

  /// The minimum number of differences between the read and a locus that the search missed: in the
  /// whole read, or in one part of it.
  WEFT_PORTABLE int depth() const { return weft::count_ones(followed); }
  WEFT_PORTABLE int depth_in(ReadPart part) const {
    return weft::count_ones(followed & part.mask());
  }

  constexpr bool has_dropped() const { return dropped[0].count > 0; }

  /// Records a locus that will not be aligned. If the read has more than two parts, only the two
  /// with the best dropped loci are remembered.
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

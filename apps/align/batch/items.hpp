// What flows between the aligner's modules, in the order it appears. `parent` is the item's read,
// numbered within its batch; from Placement on, it is the read's fragment.
//
// Offsets into a read count along the strand that matches the reference, except in a Seed. A
// diagonal is the position that the read's first base would have, were there no gaps.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "align/batch/evidence.hpp"
#include "align/index/reference.hpp"
#include "align/index/seed_index.hpp"

namespace gpualign {

using ReadIndex = std::uint32_t;

/// Where a batch's reads lie among its packed bases, as a plain value. The array may be on a GPU.
struct ReadLayout {
  const Position* starts = nullptr;  ///< of each forward strand, and the end of the last
  Position bases = 0;                ///< of both strands
  bool paired = false;

  constexpr int length(ReadIndex read) const {
    return static_cast<int>(starts[read + 1] - starts[read]);
  }
  constexpr std::uint32_t fragment_of(ReadIndex read) const { return paired ? read / 2 : read; }
  constexpr Position start(ReadIndex read, bool reverse) const {
    return reverse ? bases - starts[read + 1] : starts[read];
  }
};

/// A stretch of a read, along the strand that was sequenced, that needs the thorough search.
struct UncertainRegion {
  static constexpr bool reverse = false;

  ReadIndex parent;
  std::int32_t begin;
  std::int32_t end;
  bool few_seeds;  ///< errors may have spoilt all the seeds of its true locus
};

struct Seed {
  ReadIndex parent;
  std::int32_t offset;
  std::uint64_t key;
  bool flipped;
  bool has_context;  ///< the key's context lies within the read
  bool inexact;      ///< the core differs from the read in a base, or reaches past its end

  /// Whether it is so frequent that it is looked up again, with its context.
  constexpr bool narrows(Hits by_core) const { return by_core.count > 32 && has_context; }
};

/// A seed, looked up.
struct SeedHits {
  ReadIndex parent;
  std::int32_t offset;
  Hits hits;
  bool flipped;
  bool narrowed;  ///< only the hits that share the seed's context
  bool inexact;

  bool operator==(const SeedHits&) const = default;
};

/// One hit of a seed: a diagonal that is worth a look.
struct Candidate {
  ReadIndex parent;
  std::int32_t anchor;  ///< the offset of the seed, or of its middle if it is inexact
  Position diagonal;
  bool reverse;
  bool inexact;

  bool operator==(const Candidate&) const = default;
};

/// A candidate, extended both ways without gaps.
struct Segment {
  ReadIndex parent;
  std::int32_t anchor;
  Position diagonal;
  std::int32_t begin;
  std::int32_t end;
  std::int32_t score;
  std::int16_t deepest_dip;
  bool reverse;

  bool operator==(const Segment&) const = default;
};

/// Part of one contig, to align a read to.
struct Window {
  ReadIndex parent;
  ContigIndex contig;
  Interval span;
  Position diagonal;  ///< the middle of the band, if there is one
  bool reverse;
};

/// Of a chain, what lies between two pins, or beyond the first or the last. Aligning an end trims
/// it.
struct ChainPiece {
  enum class Kind : std::uint8_t { left_end, gap, right_end };

  ReadIndex parent;
  std::uint32_t ordinal;
  Interval span;
  ContigIndex contig;
  std::int32_t begin;
  std::int32_t end;
  std::int32_t lead;        ///< of its chain
  std::uint32_t first_run;  ///< of its CIGAR, among the batch's
  std::uint32_t runs;
  Kind kind;
  bool reverse;
};

inline constexpr int kMostQuality = 60;

/// An alignment of a read. Where only the score was computed, it spans the window and no bases.
struct Placement {
  std::uint32_t parent;
  ReadIndex read;
  Interval span;
  ContigIndex contig;
  std::int32_t begin;
  std::int32_t end;
  std::int32_t score;
  std::int32_t adjusted_score;
  std::uint32_t first_run;  ///< of its CIGAR, among the batch's
  std::uint32_t runs;       ///< 0 if it has no gap
  bool reverse;
  std::uint8_t most_quality = kMostQuality;  ///< that the way it was found allows

  constexpr bool is_score_only() const { return begin == end; }
  constexpr int bases() const { return end - begin; }
};

/// Whether two alignments are for the same bases of a read: they share half of the shorter. Others
/// can both be true, as the parts of a split read.
template <class Alignment>
constexpr bool compete(const Alignment& a, const Alignment& b, int read_length) {
  const bool alike = a.reverse == b.reverse;
  const std::int64_t begin = std::max(a.begin, alike ? b.begin : read_length - b.end);
  const std::int64_t end = std::min(a.end, alike ? b.end : read_length - b.begin);
  return 2 * (end - begin) >= std::min(a.end - a.begin, b.end - b.begin);
}

/// The bases of a read that an alignment covers, counted along the strand that was sequenced.
constexpr Interval sequenced_bases(const Placement& placement, int read_length) {
  if (!placement.reverse) return {placement.begin, placement.end};
  return {read_length - placement.end, read_length - placement.begin};
}

/// What is reported of a mapped read.
struct AlignmentRecord {
  Placement placement;
  std::int32_t rival_score;  ///< of the next best placement, or 0
  std::int32_t quality;
  std::uint32_t parts = 0;   ///< so many that follow it hold the other parts of a split read,
  std::uint32_t others = 0;  ///< and so many after those, the read's other placements

  std::span<const AlignmentRecord> all_parts() const { return std::span(this, 1 + parts); }
  std::span<const AlignmentRecord> all_others() const {
    return std::span(this + 1 + parts, others);
  }
};

}  // namespace gpualign

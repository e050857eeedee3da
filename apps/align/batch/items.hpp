// The items that flow between the aligner's modules, in pipeline order. `parent` is the index of
// the item's read within its batch. From Placement on, it is the index of the read's fragment,
// which is a pair or a single read.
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

/// A stretch of a read, along the strand that was sequenced, that needs the thorough search.
struct UncertainRegion {
  static constexpr bool reverse = false;

  ReadIndex parent;
  std::int32_t begin;
  std::int32_t end;
  bool few_seeds;  ///< errors may have changed every seed that its true locus has
};

/// A k-mer of a read, to be looked up in the index. seed_shape.hpp defines its core and context.
struct Seed {
  ReadIndex parent;
  std::int32_t offset;
  std::uint64_t key;
  bool flipped;
  bool has_context;  ///< the key's context lies within the read
  bool inexact;      ///< the core differs from the read in a base, or reaches past its end

  /// Whether the core has so many hits that the seed is looked up again, with its context.
  constexpr bool narrows(Hits by_core) const { return by_core.count > 32 && has_context; }
};

/// A seed with its hits in the index.
struct SeedHits {
  ReadIndex parent;
  std::int32_t offset;
  Hits hits;
  bool flipped;
  bool narrowed;  ///< `hits` has only those that also match the seed's context
  bool inexact;

  bool operator==(const SeedHits&) const = default;
};

/// One hit of a seed: a diagonal on which the read may align.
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
  std::int16_t max_score_drop;  ///< the largest drop below the best score so far, while extending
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

/// One part of a chain's alignment: the bases between two consecutive pins, before the first pin,
/// or after the last. A pin is an exact match that the alignment must pass through. Once an end is
/// aligned, its coordinates shrink to the bases that aligned.
struct ChainPiece {
  enum class Kind : std::uint8_t { left_end, gap, right_end };

  ReadIndex parent;
  std::uint32_t ordinal;  ///< its index among the read's pieces, to restore their order
  Interval span;
  ContigIndex contig;
  std::int32_t begin;
  std::int32_t end;
  std::int32_t score_margin;  ///< its chain's SelectedChain::score_margin, which limits MAPQ
  std::uint32_t first_run;    ///< where its CIGAR starts in the arena Cigars
  std::uint32_t runs;
  Kind kind;
  bool reverse;
};

inline constexpr int kMaxMapq = 60;

/// An alignment of a read. If only the score was computed, `span` is the whole window that was
/// searched, and `begin` equals `end`.
struct Placement {
  std::uint32_t parent;
  ReadIndex read;
  Interval span;
  ContigIndex contig;
  std::int32_t begin;
  std::int32_t end;
  std::int32_t score;
  std::int32_t adjusted_score;  ///< see Options::adjusted_score, or adjusted_score_of if chained
  std::uint32_t first_run;      ///< where its CIGAR starts in the arena Cigars
  std::uint32_t runs;           ///< the number of CIGAR runs; may be 0 if there is no gap
  bool reverse;
  std::uint8_t max_mapq = kMaxMapq;  ///< an upper limit on its MAPQ

  constexpr bool is_score_only() const { return begin == end; }
  constexpr int bases() const { return end - begin; }
};

/// Whether two alignments are alternatives for the same bases of a read, which means that they
/// overlap by at least half of the shorter. Two that do not compete can both be right, as the parts
/// of a split read.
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

/// One reported alignment of a read. In an array, a read's primary record is followed by `parts`
/// records for the other parts of a split read, and then by `others` for alternative placements.
struct AlignmentRecord {
  Placement placement;
  std::int32_t rival_score;  ///< the score of the best competing placement, or 0
  std::int32_t quality;
  std::uint32_t parts = 0;
  std::uint32_t others = 0;
  std::uint32_t parent = placement.parent;

  constexpr std::span<const AlignmentRecord> all_parts() const { return {this, 1 + parts}; }
  constexpr std::span<const AlignmentRecord> all_others() const {
    return {this + 1 + parts, others};
  }
};

/// Calls `visit(record)` for each primary record of such an array.
template <class Visit>
constexpr void for_each_primary(std::span<const AlignmentRecord> all, Visit visit) {
  for (std::size_t i = 0; i < all.size(); i += 1 + all[i].parts + all[i].others) visit(all[i]);
}

}  // namespace gpualign

#pragma once

#include <span>
#include <vector>

#include "align/batch/context.hpp"

namespace gpualign {

/// Banded alignment strays at most this far from a locus's diagonal.
inline constexpr int kBand = 32;

/// A place where a read, or a part of it, may belong.
struct Locus {
  /// Each kind has its own limit, so that the copies of one cannot crowd out another.
  enum class Kind : std::uint8_t { best_part, other_part, alt_contig };

  const Segment* segment;  ///< the central segment of the best chain at this locus
  Position diagonal;       ///< midway between the diagonals of that chain's segments
  Interval window;         ///< the reference bases for gapped alignment
  int adjusted_score;      ///< of that chain
  int score_bound;         ///< the clip-adjusted score that gapped alignment might find
  ReadPart part;
  Kind kind;
  bool needs_gaps;  ///< otherwise the segment is the alignment
};

/// Groups the segments of one read into loci, and keeps those that could matter.
class Loci {
 public:
  explicit Loci(const Context& context) : context_(context), options_(context.options) {}

  /// The segments must be in DiagonalOrder. Returns the loci with the best one first, and those on
  /// ALT contigs last. Records the loci that it drops in `evidence`.
  std::span<const Locus> rank(std::span<const Segment> segments, Evidence& evidence);

 private:
  /// A segment, with those on nearby diagonals that continue it across a gap.
  struct Chain {
    int adjusted_score;
    int begin;
    int end;
    Position diagonal;
    bool reverse;
    bool alt;
    bool alone = true;  ///< there is no segment on a nearby diagonal
  };

  int adjusted_score(const Segment& segment) const {
    return options_.adjusted_score(segment.score, segment.begin, segment.end, length_);
  }
  Chain chain(std::size_t centre) const;
  void consider(std::size_t number, Evidence& evidence);
  bool is_a_split_part(const Segment& segment) const;
  void add_split_part(const Segment& segment, const Chain& chain);
  bool has_better_neighbour(std::size_t centre, Evidence& evidence) const;
  int gain(const Segment& left, const Segment& right, const Segment& added) const;
  int score_bound(const Chain& chain, const Evidence& evidence, int wanted) const;
  bool is_complete(const Segment& segment) const;
  void keep_the_best(Evidence& evidence);

  const Context& context_;
  const Options& options_;
  std::span<const Segment> segments_;
  int length_ = 0;
  bool ambiguous_ = false;
  std::vector<Chain> chains_;  ///< one for each segment
  std::size_t best_ = 0;       ///< the index of the best chain
  std::vector<Locus> loci_;
};

}  // namespace gpualign

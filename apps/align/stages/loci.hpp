#pragma once

#include <span>
#include <vector>

#include "align/stages/context.hpp"

namespace gpualign {

/// Gapped alignment strays at most this far from a locus's diagonal.
inline constexpr int kBand = 32;

/// A place where a read may belong.
struct Locus {
  const Segment* segment;  ///< the middle of the best chain there
  Position diagonal;       ///< midway between those of the segments that chain with it
  int merit;               ///< of that chain
  bool needs_gaps;         ///< otherwise the segment is the alignment
};

/// Groups the segments of one read into loci, and keeps those that could matter.
class Loci {
 public:
  explicit Loci(const Context& context) : context_(context), options_(context.options) {}

  /// The segments are in DiagonalOrder. The best locus comes first; `evidence` notes what is
  /// dropped.
  std::span<const Locus> rank(std::span<const Segment> segments, Evidence& evidence);

 private:
  /// What the segments on nearby diagonals say of one.
  struct Chain {
    int merit;
    int begin;
    int end;
    Position diagonal;
    bool reverse;
    bool alone = true;
  };

  int merit(const Segment& segment) const {
    return options_.merit(segment.score, segment.begin, segment.end, length_);
  }
  Chain chain(std::span<const Segment> segments, std::size_t centre) const;
  bool is_outshone(std::span<const Segment> segments, std::size_t centre) const;
  int gain(const Segment& left, const Segment& right, const Segment& added) const;
  int hope(const Chain& chain) const;
  bool is_complete(const Segment& segment) const;
  void keep_the_best(Evidence& evidence);

  const Context& context_;
  const Options& options_;
  int length_ = 0;
  std::vector<Chain> chains_;
  std::vector<Locus> loci_;
};

}  // namespace gpualign

// An inversion within a read gives three alignments: two flanks on one strand, and the inverted
// bases on the other. As first aligned, a flank runs on into those bases, or right through them.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "align/chaining/local_matches.hpp"
#include "align/chaining/path.hpp"

namespace gpualign {

/// Two placements on opposite strands, one of which may be an inversion within or beside the other.
struct Inversion {
  std::size_t flank;
  std::size_t inverted;
  Region region;  ///< what the inverted placement covers, along the flank's strand
};

class InversionFinder {
 public:
  /// The pairs of one read's placements in which the flank runs on into the inverted bases. They
  /// are sorted by flank, and then from left to right.
  std::span<const Inversion> overlapping(std::span<const Placement> placements, int read_length);

  /// An inversion is one event, so it and its two flanks should compete with other loci as one
  /// alignment. This sets the `adjusted_score` of each to the sum of theirs, less one point for all
  /// but the best.
  void share_adjusted_score(std::span<Placement> placements, int read_length);

 private:
  void find(std::span<const Placement> placements, int read_length);
  std::size_t root_of(std::size_t placement);

  /// A union-find node for one placement. An inversion is in the same set as its two flanks.
  struct Links {
    std::size_t root;  ///< the parent node, or this node if it is the root
    bool has_left_flank = false;
    bool has_right_flank = false;
    // These describe the whole set, and are valid only at its root:
    std::size_t best;
    std::int64_t adjusted_score = 0;
    Position counted = 0;  ///< the read's bases up to here are in `adjusted_score`
  };

  std::vector<std::size_t> by_start_;
  std::vector<Inversion> inversions_;
  std::vector<Links> links_;
};

/// The shortest stretch of the flank's path that contains all of its overlap with the inversion, in
/// both the read and the reference. Returns nullopt if that stretch would include many other bases
/// of the read, as where a read folds back on itself. The search starts at `from`, and advances it.
std::optional<Path::Stretch> stretch_under(const Inversion& inversion, const Path& flank,
                                           Path::Point& from);

}  // namespace gpualign

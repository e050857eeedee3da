// An inversion within a read gives three alignments: two flanks on one strand, and the inverted
// bases on the other. As first aligned, a flank runs on into those bases, or right through them.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "align/long_reads/local_matches.hpp"
#include "align/long_reads/path.hpp"

namespace gpualign {

/// Two placements on opposite strands, one of which may be an inversion within or beside the other.
struct Inversion {
  std::size_t flank;
  std::size_t inverted;
  Region region;  ///< of the inverted one, along the flank's strand
};

class InversionFinder {
 public:
  /// Among the placements of one read. The result goes by flank, and then from left to right.
  std::span<const Inversion> find(std::span<const Placement> placements, int read_length);

 private:
  std::vector<std::size_t> by_start_;
  std::vector<Inversion> inversions_;
};

/// The shortest stretch of the flank's path that holds all that it shares with the inversion, in
/// the read and in the reference. There is none if that would take many other bases of the read, as
/// where a read folds back on itself. The search starts at `from`, and moves that on.
std::optional<Path::Stretch> stretch_under(const Inversion& inversion, const Path& flank,
                                           Path::Point& from);

}  // namespace gpualign

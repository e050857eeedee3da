// The scores that a probe needs, which the scoring and the alignment of probes must agree on.
#pragma once

#include <algorithm>

#include "align/search/scope.hpp"

namespace gpualign::search {

/// Whether the probe's window is a tile (see tiling.hpp). A hit may span several tiles, and so may
/// score more than any probe of its target.
inline bool is_tile(const Probe& probe, const Scope& scope) {
  return scope.tiling.cuts_alignments(probe.query->size(), scope.targets->length(probe.target));
}

/// The minimum score at which a piece of an alignment in this tile is extended into a hit.
inline int min_piece_score_of(const Probe& tile, const Scope& scope) {
  return scope.criteria.bias_of(*tile.query, (*scope.targets)[tile.target])
      .needed_for(scope.tiling.min_piece_score());
}

/// The minimum score at which a probe is kept, unless it is the best of its target.
inline int min_score_of(const Probe& probe, const Scope& scope) {
  const int threshold = scope.criteria.min_score(*probe.query, (*scope.targets)[probe.target]);
  return is_tile(probe, scope) ? std::min(threshold, min_piece_score_of(probe, scope)) : threshold;
}

}  // namespace gpualign::search

// The modules of top_hits.design. A query is scored against every target, its best are kept, and
// only those are aligned.
#pragma once

#include <cstdint>
#include <vector>

#include <weft/core/registry.hpp>
#include <weft/kernels/smith_waterman/alignment.hpp>

#include "align/homology/targets.hpp"

namespace gpualign::homology {

struct Query {
  std::uint32_t parent;  ///< its number in its batch
  weft::sw::Sequence forward;
  weft::sw::Sequence reverse;  ///< empty for protein
  int least_score = 1;
};

/// A strand of a query against a target, or against a window of a long one.
struct Probe {
  std::uint32_t parent;
  std::uint32_t target;
  weft::sw::Sequence query;
  weft::sw::Sequence window;
  int score;  ///< the least that is of use, until it has been scored
  bool reverse;
};

/// The best alignment of a query to a target. Its places in the query count along its own strand.
struct Hit {
  std::uint32_t parent;
  std::uint32_t target;
  bool reverse;
  weft::sw::Alignment alignment;

  bool operator==(const Hit&) const = default;
};

/// What the modules share.
struct Scope {
  const Targets& targets;
  weft::sw::Scoring scoring;
  std::size_t top;  ///< the most hits of a query
};

void add_kernels(weft::Registry& registry);

}  // namespace gpualign::homology

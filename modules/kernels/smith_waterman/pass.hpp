// The interface to the two CPU variants. A pass runs one variant, at one lane width, over some of a
// batch's pairs.
#pragma once

#include <hwy/cache_control.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <weft/core/counters.hpp>
#include <weft/cpu/scratch.hpp>
#include <weft/kernels/smith_waterman/alignment.hpp>
#include <weft/strategies/schedule.hpp>

namespace weft::sw {

/// One thread's working memory.
struct Buffers {
  Scratch<> h, e, query, decisions, checkpoints, rows;
};

/// The memory limit for one traceback's decisions. A traceback that would need more keeps
/// checkpoints, and recomputes the matrix a block at a time.
inline constexpr Parameter kTraceKilobytes{"trace_kilobytes", 0, 1 << 20};

struct Pass {
  const Options& options;
  const Schedule& schedule;
  std::span<const Pair> pairs;
  std::span<Alignment> alignments;
  Buffers& scratch;
  Counters& counters;
  std::vector<ItemIndex>& deferred;  ///< gets the items that need wider lanes
};

/// Lanes read many sequences a few bytes at a time, which hardware prefetchers do not follow.
HWY_INLINE void anticipate(const Pair& pair) {
  constexpr std::size_t kLine = 64;
  for (const Sequence sequence : {pair.query, pair.target}) {
    const std::size_t end = std::min(sequence.size(), 4 * kLine);
    for (std::size_t at = 0; at < end; at += kLine) hwy::Prefetch(&sequence[at]);
    if (end > 0) hwy::Prefetch(&sequence[end - 1]);
  }
}

/// `bits` is 8, 16 or 32. At 32 bits nothing is deferred.
void run_per_lane(const Pass& pass, ItemList items, int bits);
void run_per_vector(const Pass& pass, ItemList items, int bits);

/// For global alignment with no CIGAR, under a scoring that `counts_edits`. Nothing is deferred.
void run_edit_distances(const Pass& pass, ItemList in_lanes, ItemList across_vectors);

/// A lane computes its whole matrix. For longer sequences, a band across the vector is faster.
inline constexpr std::int64_t kLongestEditInALane = 1024;

}  // namespace weft::sw

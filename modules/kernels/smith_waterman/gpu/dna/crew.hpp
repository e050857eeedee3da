// How the DNA kernels share a block's pairs. A team is the lanes that align one pair: as many as
// its query or band needs. A crew is the consecutive pairs whose teams fit in one warp together.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include <weft/kernels/smith_waterman/gpu/dna/cells.hpp>

namespace weft::sw::gpu::dna {

using cuda::kWarpLanes;
using cuda::kWholeWarp;

/// What a pair or a crew takes. Only a team of a whole warp has more than one pass.
struct Demand {
  int lanes = 0;
  int steps = 0;  ///< in each pass
  int passes = 1;
  bool is_wide = false;  ///< the number type is Wide, and not Narrow
};

/// A job's place in the order in which the block takes them.
struct ScheduledJob {
  Job* job;
  Demand demand;
  // The crew that would start with this job.
  std::uint32_t crew_size;
  Demand crew;
  const ScheduledJob* next_crew;  ///< of the same warp
};

/// Sets the crew of the first of the jobs.
WEFT_DEVICE void gather_crew(std::span<ScheduledJob> scheduled) {
  Demand crew;
  std::uint32_t size = 0;
  WEFT_UNROLL_NEVER
  for (; size < scheduled.size(); ++size) {
    const Demand next = scheduled[size].demand;
    if (crew.lanes + next.lanes > int{kWarpLanes} || next.is_wide != scheduled[0].demand.is_wide)
      break;
    crew = {crew.lanes + next.lanes, std::max(crew.steps, next.steps),
            std::max(crew.passes, next.passes), next.is_wide};
  }
  scheduled[0].crew_size = size;
  scheduled[0].crew = crew;
}

/// Deals the crews out to `warps` warps one by one, and links those that `warp` gets. Returns the
/// memory that the largest of them needs.
template <class WordsFor>
WEFT_DEVICE std::size_t link_crews(std::span<ScheduledJob> scheduled, unsigned warp, unsigned warps,
                                   const ScheduledJob** link, WordsFor words_for) {
  std::size_t words = 0;
  unsigned next_warp = 0;
  for (std::size_t first = 0; first < scheduled.size(); first += scheduled[first].crew_size) {
    const bool is_own = next_warp == warp;
    if (++next_warp == warps) next_warp = 0;
    if (!is_own) continue;
    *link = &scheduled[first];
    link = &scheduled[first].next_crew;
    words = std::max(words, words_for(scheduled[first].crew));
  }
  *link = nullptr;
  return words;
}

/// A lane's place in its team. The lanes that no team needs follow the last team, with ranks of
/// `size` or more, and compute cells that do not count. The whole warp must shuffle together.
struct Team {
  Job* job;
  int rank;
  int size;

  WEFT_DEVICE explicit Team(const ScheduledJob* crew) : rank(int(threadIdx.x % kWarpLanes)) {
    const ScheduledJob* own = crew;
    for (; rank >= own->demand.lanes && own + 1 < crew + crew->crew_size; ++own)
      rank -= own->demand.lanes;
    job = own->job;
    size = own->demand.lanes;
  }

  /// Fills a padded copy of a sequence, for the whole team to read.
  WEFT_DEVICE void copy(Sequence from, Padded to) const {
    if (rank < size) to.copy(from.data(), rank, size);
    __syncwarp();
  }

  WEFT_DEVICE bool is_first() const { return rank == 0; }
  WEFT_DEVICE bool is_last() const { return rank == size - 1; }

  /// Returns the `value` of the lane above, or `border` in the first lane.
  WEFT_DEVICE Word above(Word value, Word border) const {
    const Word shuffled = __shfl_up_sync(kWholeWarp, value, 1);
    return is_first() ? border : shuffled;
  }
  WEFT_DEVICE Word below(Word value, Word border) const {
    const Word shuffled = __shfl_down_sync(kWholeWarp, value, 1);
    return is_last() ? border : shuffled;
  }

  WEFT_DEVICE int of_rank(int other, int value) const {
    return __shfl_sync(kWholeWarp, value, int(threadIdx.x % kWarpLanes) - rank + other);
  }

  /// Only the first lane gets the best of all the team's.
  WEFT_DEVICE End best(End own) const {
    for (int distance = 1; distance < int{kWarpLanes}; distance *= 2) {
      const End other{__shfl_down_sync(kWholeWarp, own.score, distance),
                      __shfl_down_sync(kWholeWarp, own.row, distance),
                      __shfl_down_sync(kWholeWarp, own.column, distance)};
      if (rank + distance < size && other.beats(own)) own = other;
    }
    return own;
  }
};

/// Calls `step(i)` for each i below `steps`. It stops early if `is_over(i)`, which it asks only now
/// and then, and which must be the same for the whole warp. Returns the number of steps taken.
template <class IsOver, class Step>
WEFT_DEVICE int take_steps(int steps, IsOver is_over, Step step) {
  constexpr int kStepsBetweenChecks = 64;
  int taken = 0;
  while (taken < steps && !is_over(taken)) {
    const int end = std::min(taken + kStepsBetweenChecks, steps);
    WEFT_UNROLL_NEVER
    for (; taken < end; ++taken) step(taken);
  }
  return taken;
}

}  // namespace weft::sw::gpu::dna

// Aligns pairs with no band. Each slot follows one row, from the border's row 0 to the row after
// the query. A query that is too long for a warp takes several passes. The warp's memory holds the
// decisions of only one pass, and the bottom edge of each, so the traceback computes each earlier
// pass again.
#pragma once

#include <algorithm>
#include <cstddef>

#include <weft/kernels/smith_waterman/gpu/dna/crew.hpp>
#include <weft/kernels/smith_waterman/gpu/dna/walker.hpp>
#include <weft/pipeline/flat_arrays.hpp>

namespace weft::sw::gpu::dna {

template <DnaTask kTask, class Number>
struct RowSweep {
  using Lane = Cells<kTask, Number>;
  static constexpr int kPassRows = kWarpLanes * Lane::kInLane;
  static constexpr int kPassLag = kWarpLanes * Lane::kParts - 1;  ///< of a whole warp's last part

  const DnaOptions& options;
  const Table<Number>& table;
  const Demand& crew;
  Team team;
  const FlatArrays<Word>& memory;  ///< an array for each of the block's warps

  /// A local alignment has one more row and one more column, for the end bonus.
  static constexpr Demand demand_of(const Pair& pair) {
    const int extra = is_local(kTask) ? 1 : 0;
    const std::int64_t rows = std::ssize(pair.query) + 1 + extra;
    const int lanes = int(parts_of(std::min<std::int64_t>(rows, +kPassRows), Lane::kInLane));
    return {lanes, int(pair.target.size()) + extra + lanes * Lane::kParts,
            int(parts_of(rows, kPassRows))};
  }

  static constexpr std::size_t words_for(Demand crew) {
    return typename Lane::Memory{nullptr, crew.lanes, crew.steps}.size() +
           std::size_t(crew.steps) * (crew.passes - 1) * sizeof(Edge) / sizeof(Word);
  }

  static constexpr std::uint64_t cells_of(const Pair& pair) {
    return pair.query.size() * pair.target.size();
  }

  /// The team's first lane completes the job, unless time runs out. Returns the steps taken.
  template <class OutOfTime>
  WEFT_DEVICE std::uint32_t align(OutOfTime out_of_time) const {
    Job& job = *team.job;
    team.copy(job.pair.query, job.query());
    team.copy(job.pair.target, job.target());
    std::uint32_t steps = 0;
    // The rounds go down through all the passes, and then up through those that the walk reaches.
    for (int round = 1, pass = 0, width = crew.steps;; ++round) {
      steps += sweep(out_of_time, pass, width);
      __syncwarp();
      if (out_of_time()) return steps;
      if (round < crew.passes) {
        ++pass;
        continue;
      }
      if (team.is_first() && round == crew.passes) Walker<kTask>::start(options, job);
      const bool goes_on = team.is_first() && !trace(job, pass);
      __syncwarp();
      if (__ballot_sync(kWholeWarp, goes_on) == 0) return steps;
      pass = job.walk.row / kPassRows;
      width = job.walk.column + 1 + kPassLag;
    }
  }

 private:
  WEFT_DEVICE typename Lane::Memory decisions() const {
    return {memory[threadIdx.x / kWarpLanes].data(), crew.lanes, crew.steps};
  }

  /// What a lane passes down: H of its last row, and F of the next.
  struct Edge {
    Word h;
    typename Lane::Gaps f;
  };

  WEFT_DEVICE Edge* edges_below(int pass) const {
    return reinterpret_cast<Edge*>(decisions().words + decisions().size()) +
           std::ptrdiff_t{pass} * crew.steps;
  }

  /// `above` is H of the row above each part's first slot, and is updated for this column.
  WEFT_DEVICE void advance(Lane& lane, const Edge& edge, Word& above) const {
    const typename Lane::Slots entries = lane.start_step();
    Word diagonal = above;
    const Word last = lane.h[Lane::kSlots - 1];
    above = Number::from_above(team.above(last, edge.h), last);
    WEFT_UNROLL
    for (int p = 0; p < Lane::kCosts; ++p)
      lane.f[p] = Number::from_above(team.above(lane.f[p], edge.f[p]), lane.f[p]);
    WEFT_UNROLL
    for (int slot = 0; slot < Lane::kSlots; ++slot) {
      const Word left = lane.h[slot];
      lane.e[slot] = lane.compute(slot, diagonal, entries[slot]);
      diagonal = left;
    }
  }

  /// Takes `width` steps of a pass. In a local alignment, it updates the job's best cell.
  template <class OutOfTime>
  WEFT_DEVICE int sweep(OutOfTime out_of_time, int pass, int width) const {
    const int origin = Scale<kTask>{options, team.job->pair}.origin();
    Lane lane(table, team.job->target(), -team.rank * Lane::kParts,
              options.long_gaps_of(team.job->pair));
    const int first_row = pass * kPassRows + team.rank * Lane::kInLane;
    WEFT_UNROLL
    for (int cell = 0; cell < Lane::kInLane; ++cell) {
      lane.rows[cell / Lane::kSlots] |= Codes{team.job->query()[first_row + cell]}
                                        << 4 * (cell % Lane::kSlots);
    }
    Peak<Number, Lane::kSlots> peak(origin);

    // The origin enters on the first diagonal, and the recurrence makes the borders from it. The
    // top border of a local alignment has the origin in every column.
    Word above = Lane::kAllFloor + Number::only(0, first_row == 0 ? origin - kFloor : 0);
    Edge edge{is_local(kTask) ? Number::all(origin) : +Lane::kAllFloor, lane.f};
    // Between passes, the first lane reads the edges one step early, and the last writes them.
    const bool has_edges = team.is_first() ? pass > 0 : team.is_last() && pass + 1 < crew.passes;
    const unsigned edge_count = has_edges ? width - kPassLag : 0;
    Edge* const edges = edges_below(team.is_first() ? std::max(pass - 1, 0) : pass);
    if (has_edges && team.is_first()) edge = edges[0];
    typename Lane::Memory::Writer writer(decisions());

    const auto is_over = [&](int /*step*/) { return out_of_time(); };
    const int steps = take_steps(width, is_over, [&](int step) {
      advance(lane, edge, above);
      const unsigned column = team.is_first() ? step + 1 : step - kPassLag;
      if (column < edge_count && team.is_first()) edge = edges[column];
      if (column < edge_count && !team.is_first())
        edges[column] = {lane.h[Lane::kSlots - 1], lane.f};
      writer.store(lane.decided());
      if constexpr (is_local(kTask)) peak.note(lane.h, step);
    });
    if constexpr (is_local(kTask)) {
      const End start{Scale<kTask>{options, team.job->pair}.origin(), 0, 0};
      const auto row_of = [&](int cell, int /*column*/) { return pass * kPassRows + cell; };
      const End end = team.best(peak.best(start, team.rank, row_of));
      if (team.is_first() && end.beats(team.job->best)) team.job->best = end;
    }
    return steps;
  }

  /// Walks through the pass that was swept last. Returns whether the alignment is complete.
  WEFT_DEVICE bool trace(Job& job, int pass) const {
    const typename Lane::Memory stored = decisions();
    return Walker<kTask>::resume(options, job, pass * kPassRows, [&](int row, int column) {
      return Lane::load(stored, row - pass * kPassRows, column);
    });
  }
};

}  // namespace weft::sw::gpu::dna

// Aligns pairs within a band. Each slot follows one diagonal, so the slots move down one row with
// each column:
//
//     column:  j-1  j
//               0
//               1   0        the numbers are slots
//               2   1
//                   2
//
// A cell's match comes from its own slot, its insertion from the slot before, and its deletion from
// the slot after. For a part's last slot, that is the first slot of the part below. That part is a
// column behind, so it computes the deletion earlier in the same step.
//
// A slot starts with the score of the border cell where its diagonal meets the matrix.
#pragma once

#include <algorithm>
#include <climits>
#include <cstdlib>

#include <weft/kernels/smith_waterman/gpu/dna/crew.hpp>
#include <weft/kernels/smith_waterman/gpu/dna/walker.hpp>
#include <weft/pipeline/flat_arrays.hpp>

namespace weft::sw::gpu::dna {

template <DnaTask kTask, int kBand, class Number>
struct BandSweep {
  using Lane = Cells<kTask, Number>;
  static constexpr int kDiagonals = 2 * kBand + 1;
  static constexpr int kLanes = int(parts_of(kDiagonals, Lane::kInLane));
  static_assert(kLanes <= int{kWarpLanes});

  const DnaOptions& options;
  const Table<Number>& table;
  const Demand& crew;
  Team team;
  const FlatArrays<Word>& memory;  ///< an array for each of the block's warps

  /// The steps cover column 0, the columns that the band crosses, and one more for the end bonus.
  static constexpr Demand demand_of(const Pair& pair) {
    const std::int64_t columns = std::ssize(pair.query) + pair.diagonal + kBand;
    return {kLanes, int(std::clamp<std::int64_t>(columns, 0, std::ssize(pair.target))) + 1 +
                        kLanes * Lane::kParts};
  }

  static constexpr std::size_t words_for(Demand crew) {
    return typename Lane::Memory{nullptr, crew.lanes, crew.steps}.size();
  }

  static constexpr std::uint64_t cells_of(const Pair& pair) {
    return std::min(pair.query.size(), pair.target.size()) *
           std::min<std::size_t>(+kDiagonals, std::max(pair.query.size(), pair.target.size()));
  }

  /// The team's first lane completes the job, unless time runs out. Returns the steps taken.
  template <class OutOfTime>
  WEFT_DEVICE std::uint32_t align(OutOfTime out_of_time) const {
    Job& job = *team.job;
    team.copy(job.pair.query, job.query());
    std::uint32_t steps = 0;
    int columns = job.target().size;
    // When the last lane sees a drop-off, the others are some columns past it. If they have found a
    // better cell there, the sweep is repeated without those columns.
    for (bool again = true; again;) {
      const Padded target{job.target().codes, columns};
      team.copy(job.pair.target, target);
      int last_step = INT_MAX;
      steps += sweep(out_of_time, target, last_step);
      __syncwarp();
      if (out_of_time()) return steps;
      if (kTask != DnaTask::extension) break;
      const int last_column = team.of_rank(kLanes - 1, last_step - lag());
      const bool overran = job.best.column > last_column && last_column < columns;
      if (overran) columns = last_column;
      again = __ballot_sync(kWholeWarp, overran) != 0;
    }
    if (team.is_first()) trace(job);
    __syncwarp();
    return steps;
  }

 private:
  WEFT_DEVICE typename Lane::Memory decisions() const {
    return {memory[threadIdx.x / kWarpLanes].data(), crew.lanes, crew.steps};
  }

  /// The row of the band's first cell in column 0.
  WEFT_DEVICE int top_row() const { return -team.job->pair.diagonal - kBand; }

  /// How many columns the lane's last part is behind the team's first.
  WEFT_DEVICE int lag() const { return (team.rank + 1) * Lane::kParts - 1; }

  /// Sets the slots' first scores and codes.
  WEFT_DEVICE void enter(Lane& lane, int origin) const {
    const Padded query = team.job->query();
    lane.h = {};
    WEFT_UNROLL
    for (int part = 0; part < Lane::kParts; ++part) {
      const int above = team.rank * Lane::kParts + part;
      WEFT_UNROLL
      for (int slot = 0; slot < Lane::kSlots; ++slot) {
        const int cell = above * Lane::kSlots + slot;
        const int row = top_row() + cell;
        const bool is_free = row == 0 || (row < 0 && is_local(kTask));
        const GapCosts gap = options.gaps[row < 0 ? Edit::deletion : Edit::insertion];
        const int cost = is_free ? 0 : Scale<kTask>::kUnit * gap.of(std::abs(row));
        const int score = cell < kDiagonals ? std::max(origin - cost, +kFloor) : +kFloor;
        lane.h[slot] |= Number::only(part, score);
        lane.rows[part] |= Codes{query[row - above]} << 4 * slot;
      }
    }
  }

  /// Returns a mask of the parts in which a slot lies within the band. Only the last lane has any
  /// that do not, and for most slots the mask is a constant.
  WEFT_DEVICE Word in_band(int slot) const {
    Word outside = 0;
    WEFT_UNROLL
    for (int part = 0; part < Lane::kParts; ++part) {
      const int cell = (kLanes - 1) * Lane::kInLane + part * Lane::kSlots + slot;
      if (cell >= kDiagonals) outside |= Number::only(part, -1);
    }
    return ~(team.is_last() ? outside : 0);
  }

  /// Moves each part's codes down one row. Neighbouring parts overlap by one row.
  WEFT_DEVICE static void move_down(Lane& lane, unsigned code) {
    WEFT_UNROLL
    for (int part = Lane::kParts - 1; part >= 0; --part) {
      lane.rows[part] = lane.rows[part] >> 4 | Codes{code} << 4 * (Lane::kSlots - 1);
      code = lane.rows[part] & 0xF;
    }
  }

  WEFT_DEVICE void advance(Lane& lane) const {
    const typename Lane::Slots entries = lane.start_step();
    lane.f[0] = Number::from_above(team.above(lane.f[0], Lane::kAllFloor), lane.f[0]);
    const Word first = lane.compute(0, lane.h[0], entries[0], in_band(0))[0];
    lane.e[Lane::kSlots - 1][0] = Number::from_below(first, team.below(first, Lane::kAllFloor));
    WEFT_UNROLL
    for (int slot = 1; slot < Lane::kSlots; ++slot)
      lane.e[slot - 1] = lane.compute(slot, lane.h[slot], entries[slot], in_band(slot));
  }

  /// Sets the job's best cell. If the scores drop off, it sets `last_step` in the last lane.
  template <class OutOfTime>
  WEFT_DEVICE int sweep(OutOfTime out_of_time, Padded target, int& last_step) const {
    const int origin = Scale<kTask>{options, team.job->pair}.origin();
    Lane lane(table, target, -team.rank * Lane::kParts);
    enter(lane, origin);
    Peak<Number, Lane::kSlots> peak(origin);
    const Padded query = team.job->query();
    const int next_row = top_row() + (lag() + 1) * (Lane::kSlots - 1) + 1;
    typename Lane::Memory::Writer writer(decisions());
    // This is over a part and those above it, so the team's last part sees whole columns.
    Word column_max = Number::all(origin);
    const int drop_off = options.drop_off;
    int lowest_allowed = origin - drop_off;

    const auto is_over = [&](int step) {
      if (kTask != DnaTask::extension) return out_of_time();
      const bool goes_on = team.is_last() && last_step == INT_MAX && step - lag() <= target.size;
      return __ballot_sync(kWholeWarp, goes_on) == 0 || out_of_time();
    };
    const int steps = take_steps(crew.steps, is_over, [&](int step) {
      const unsigned next_code = query[next_row + step];
      if constexpr (kTask == DnaTask::extension)
        column_max = Number::from_above(team.above(column_max, Lane::kAllFloor), column_max);
      advance(lane);
      writer.store(lane.decided());
      move_down(lane, next_code);
      const Word highest = peak.note(lane.h, step);
      if constexpr (kTask == DnaTask::extension) {
        column_max = Number::max(highest, column_max);
        const int score = Number::get(column_max, Lane::kParts - 1);
        lowest_allowed = std::max(lowest_allowed, score - drop_off);
        if (score < lowest_allowed) last_step = std::min(last_step, step);
      }
    });
    const End start{Scale<kTask>{options, team.job->pair}.origin(), 0, 0};
    const auto row_of = [&](int cell, int column) { return top_row() + column + cell; };
    const End end = team.best(peak.best(start, team.rank, row_of));
    if (team.is_first()) team.job->best = end;
    return steps;
  }

  WEFT_DEVICE void trace(Job& job) const {
    const int top = top_row();
    const typename Lane::Memory stored = decisions();
    Walker<kTask>::start(options, job);
    Walker<kTask>::resume(options, job, 0, [&](int row, int column) {
      // Only on a faulty GPU can the walk leave the band.
      const unsigned cell = std::min<unsigned>(row - column - top, 2 * kBand);
      return Lane::load(stored, cell, column);
    });
  }
};

}  // namespace weft::sw::gpu::dna

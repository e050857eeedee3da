// The form of `align_in` for a TileStage on a GPU. One block aligns its own pairs, with no launch
// and no help from the host. Only .cu files include this.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <type_traits>

#include <weft/kernels/smith_waterman/flat_alignments.hpp>
#include <weft/kernels/smith_waterman/gpu/dna/band_sweep.hpp>
#include <weft/kernels/smith_waterman/gpu/dna/row_sweep.hpp>
#include <weft/pipeline/gpu_block_arrays.hpp>

namespace weft::sw {
namespace gpu::dna {

/// What a block's warps share. It is in memory, so that it takes no registers during a sweep.
template <DnaTask kTask, int kBand>
struct BlockAligner {
  template <class Number>
  using Sweep =
      std::conditional_t<has_band(kTask), BandSweep<kTask, kBand, Number>, RowSweep<kTask, Number>>;

  DnaOptions options;
  Table<Narrow> narrow;
  static constexpr int kStrands = is_local(kTask) ? 2 : 1;  ///< that may differ in their bonuses
  std::array<Table<Wide>, kStrands> wide;
  std::span<Job> jobs;
  FlatArrays<Word> memory;

  WEFT_DEVICE void set_up(const DnaOptions& given, std::span<Job> all) {
    options = given;
    narrow.fill(Scale<kTask>{options, Pair{}});
    WEFT_UNROLL_NEVER
    for (int strand = 0; strand < kStrands; ++strand)
      wide[strand].fill(Scale<kTask>{options, Pair{.reverse = strand == 1}});
    jobs = all;
  }

  WEFT_DEVICE void align_all(cuda::BlockArrays& arrays) {
    const ItemList order = arrays.binned(jobs.size(), [&](std::size_t i) {
      const Demand demand = demand_of(jobs[i].pair);
      return std::uint64_t(demand.steps) * demand.passes;
    });
    const std::span scheduled = arrays.tabulate<ScheduledJob>(order.size(), [&](std::size_t i) {
      return ScheduledJob{&jobs[order[i]], demand_of(jobs[order[i]].pair)};
    });
    arrays.for_each(scheduled.size(),
                    [&](std::size_t first) { gather_crew(scheduled.subspan(first)); });
    const std::span first_crews = arrays.allocate<const ScheduledJob*>(blockDim.x / kWarpLanes);
    const FlatArrays<Word> dealt = deal(arrays, scheduled, first_crews);
    if (threadIdx.x == 0) memory = dealt;
    arrays.sync();

    const unsigned warp = threadIdx.x / kWarpLanes;
    for (const ScheduledJob* first = first_crews[warp]; first != nullptr;
         first = first->next_crew) {
      if (first->crew.is_wide) {
        align_crew(arrays, wide[Team(first).job->pair.reverse ? kStrands - 1 : 0], first);
      } else {
        align_crew(arrays, narrow, first);
      }
    }
    arrays.sync();
  }

  WEFT_DEVICE FlatAlignments results(cuda::BlockArrays& arrays) const {
    const FlatArrays<CigarRun> cigars = arrays.allocate_each<CigarRun>(
        jobs.size(), [&](std::size_t i) { return jobs[i].walk.runs; });
    const std::span found = arrays.tabulate<FlatAlignment>(jobs.size(), [&](std::size_t i) {
      const Job& job = jobs[i];
      job.write_cigar(cigars[i]);
      FlatAlignment alignment = job.found;
      alignment.query_begin = job.walk.row;
      alignment.target_begin = job.walk.column;
      alignment.first_run = static_cast<std::uint32_t>(cigars.starts[i]);
      alignment.runs = job.walk.runs;
      return alignment;
    });
    return {found, cigars.values};
  }

 private:
  /// Sets each warp's first crew, and returns its memory, which it uses for all its crews. If that
  /// would take most of the scratch pool, fewer warps get crews.
  WEFT_DEVICE static FlatArrays<Word> deal(cuda::BlockArrays& arrays,
                                           std::span<ScheduledJob> scheduled,
                                           std::span<const ScheduledJob*> first_crews) {
    // Both number types take the same words.
    const auto words_for = [](Demand crew) { return Sweep<Narrow>::words_for(crew); };
    for (auto warps = unsigned(first_crews.size());; warps /= 2) {
      const std::span starts = arrays.starts_of(first_crews.size(), [&](std::size_t warp) {
        return link_crews(scheduled, unsigned(warp), warps, &first_crews[warp], words_for);
      });
      if (warps == 1 || starts.back() * sizeof(Word) <= arrays.scratch()->capacity / 2)
        return {arrays.allocate<Word>(starts.back()), starts.data()};
    }
  }

  WEFT_DEVICE Demand demand_of(const Pair& pair) const {
    if (Scale<kTask>{options, pair}.fits_narrow()) return Sweep<Narrow>::demand_of(pair);
    Demand demand = Sweep<Wide>::demand_of(pair);
    demand.is_wide = true;
    return demand;
  }

  template <class Number>
  WEFT_DEVICE void align_crew(cuda::BlockArrays& arrays, const Table<Number>& table,
                              const ScheduledJob* first) const {
    const auto out_of_time = [&] { return __ballot_sync(kWholeWarp, arrays.out_of_time()) != 0; };
    const std::uint64_t steps =
        Sweep<Number>{options, table, first->crew, Team(first), memory}.align(out_of_time);
    if (threadIdx.x % kWarpLanes != 0) return;
    const std::uint64_t in_lane = steps * Cells<kTask, Number>::kInLane;
    std::uint64_t useful = 0;
    WEFT_UNROLL_NEVER
    for (const ScheduledJob& each : std::span(first, first->crew_size))
      useful += std::min(Sweep<Number>::cells_of(each.job->pair), in_lane * each.demand.lanes);
    arrays.count(useful, in_lane * kWarpLanes);
  }
};

}  // namespace gpu::dna

/// All threads of a block must call this together. It takes 16 bits for the pairs whose scores are
/// sure to fit, and 32 for the others. Options and symbols are not checked.
template <DnaTask kTask, int kBand>
WEFT_DEVICE FlatAlignments align_in(cuda::BlockArrays& arrays, std::span<const Pair> pairs,
                                    DnaOptionsFor<kTask, kBand> options) {
  using gpu::dna::Job;
  using Aligner = gpu::dna::BlockAligner<kTask, kBand>;
  Aligner& aligner = arrays.allocate<Aligner>(1).front();
  const FlatArrays<Symbol> bytes = arrays.allocate_each<Symbol>(
      pairs.size(), [&](std::size_t i) { return Job::bytes_for(pairs[i]); });
  const std::span jobs = arrays.tabulate<Job>(
      pairs.size(), [&](std::size_t i) { return Job{pairs[i], bytes[i].data()}; });
  if (threadIdx.x == 0) aligner.set_up(options, jobs);
  arrays.sync();
  aligner.align_all(arrays);
  return aligner.results(arrays);
}

}  // namespace weft::sw

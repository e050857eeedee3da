// A kernel that only aligns DNA, as a TileStage would. Only .cu files include this.
#pragma once

#include <cstdint>
#include <span>

#include <weft/kernels/smith_waterman/gpu/in_block.hpp>

namespace weft::testing {

template <sw::DnaTask kTask, int kBand>
__global__ void __launch_bounds__(cuda::kMaxThreads, 2)
    align_dna(std::span<const sw::Pair> pairs, sw::DnaOptions options, cuda::BlockSchedule schedule,
              std::uint64_t deadline, cuda::detail::StepTotals* totals,
              sw::FlatAlignments* result) {
  cuda::BlockArrays arrays(schedule, &totals->scratch, totals, deadline);
  const sw::FlatAlignments found =
      align_in(arrays, pairs, sw::DnaOptionsFor<kTask, kBand>{options});
  if (threadIdx.x == 0) *result = found;
}

}  // namespace weft::testing

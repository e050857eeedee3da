// The GPU's form of the kernel in pair_alignment.hpp. Only .cu files include this.
#pragma once

#include <utility>

#include <weft/pipeline/gpu_arrays.hpp>

#include "align/extension/pair_alignment.hpp"

namespace gpualign {

inline FlatAlignments smith_waterman(weft::cuda::GpuArrays& arrays,
                                     std::span<const weft::sw::Pair> pairs,
                                     const weft::sw::Options& options) {
  auto [alignments, runs, runs_used, counters] =
      weft::sw::gpu::find(arrays.stream, pairs, options, arrays.schedule);
  arrays.counters += counters;
  return {arrays.keep(std::move(alignments)), arrays.keep(std::move(runs)).first(runs_used)};
}

}  // namespace gpualign

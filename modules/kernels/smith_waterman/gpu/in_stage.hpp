// The form of `align_in` for an ArrayStage on a GPU. Only .cu files include this.
#pragma once

#include <utility>

#include <weft/kernels/smith_waterman/in_stage.hpp>
#include <weft/pipeline/gpu_arrays.hpp>

namespace weft::sw {

inline FlatAlignments align_in(cuda::GpuArrays& arrays, std::span<const Pair> pairs,
                               const Options& options) {
  auto [alignments, runs, runs_used, counters] =
      gpu::find(arrays.stream, pairs, options, arrays.schedule);
  arrays.counters += counters;
  return {arrays.keep(std::move(alignments)), arrays.keep(std::move(runs)).first(runs_used)};
}

}  // namespace weft::sw

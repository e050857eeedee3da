// Smith-Waterman for an ArrayStage, which is written once for the CPU and a GPU.
#pragma once

#include <cstddef>
#include <functional>
#include <span>

#include <weft/kernels/smith_waterman/gpu/align.hpp>
#include <weft/pipeline/cpu_arrays.hpp>

namespace weft::sw {

using FlatAlignment = gpu::DeviceAlignment;

/// Alignments in the arrays of a stage. Each one's `first_run` is an index into `runs`.
struct FlatAlignments {
  std::span<const FlatAlignment> all;
  std::span<const CigarRun> runs;
};

/// Aligns the pairs under the module's schedule. They and their sequences are in the memory of the
/// stage's device. gpu/in_stage.hpp has the overload for a GPU, so call this without `sw::`.
FlatAlignments align_in(CpuArrays& arrays, std::span<const Pair> pairs, const Options& options);

/// Calls `align`, which runs a CPU kernel to fill `count` alignments, and copies them to `arrays`.
FlatAlignments flattened(CpuArrays& arrays, std::size_t count,
                         const std::function<void(std::span<Alignment>)>& align);

}  // namespace weft::sw

// Smith-Waterman for an ArrayStage or a TileStage, which is written once for the CPU and a GPU.
#pragma once

#include <cstddef>
#include <functional>
#include <span>

#include <weft/kernels/smith_waterman/dna_options.hpp>
#include <weft/kernels/smith_waterman/flat_alignments.hpp>
#include <weft/pipeline/cpu_arrays.hpp>

namespace weft::sw {

/// Aligns the pairs under the module's schedule. They and their sequences are in the memory of the
/// stage's device. gpu/in_stage.hpp has the overload for a GPU, so call this without `sw::`.
FlatAlignments align_in(CpuArrays& arrays, std::span<const Pair> pairs, const Options& options);

/// Returns the Options that a task stands for. There are none for DnaTask::two_piece.
Options options_of(DnaTask task, int band, const DnaOptions& options);

/// The form for a TileStage. gpu/in_block.hpp has the overload for a GPU.
template <DnaTask kTask, int kBand>
  requires(kTask != DnaTask::two_piece)
FlatAlignments align_in(CpuArrays& arrays, std::span<const Pair> pairs,
                        DnaOptionsFor<kTask, kBand> options) {
  return align_in(arrays, pairs, options_of(kTask, kBand, options));
}

/// Calls `align`, which runs a CPU kernel to fill `count` alignments, and copies them to `arrays`.
FlatAlignments flattened(CpuArrays& arrays, std::size_t count,
                         const std::function<void(std::span<Alignment>)>& align);

}  // namespace weft::sw

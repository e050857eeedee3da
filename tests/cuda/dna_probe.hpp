#pragma once

#include <array>
#include <span>
#include <vector>

#include <weft/kernels/smith_waterman/alignment.hpp>
#include <weft/kernels/smith_waterman/dna_options.hpp>

namespace weft::testing {

struct DnaKernel {
  sw::DnaTask task;
  int band = 0;

  bool operator==(const DnaKernel&) const = default;
};

/// The aligner's four kernels, and one whose band ends in the first half of a lane.
inline constexpr std::array kDnaKernels{
    DnaKernel{sw::DnaTask::local}, DnaKernel{sw::DnaTask::banded, 32},
    DnaKernel{sw::DnaTask::extension, 96}, DnaKernel{sw::DnaTask::two_piece},
    DnaKernel{sw::DnaTask::extension, 3}};

/// Aligns pairs that are on the host in one block of a GPU, as a TileStage does.
std::vector<sw::Alignment> align_in_a_block(DnaKernel kernel, std::span<const sw::Pair> pairs,
                                            const sw::DnaOptions& options, unsigned threads,
                                            bool binned);

}  // namespace weft::testing

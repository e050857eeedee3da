// The hot kernels without the stages around them. No target builds this file: device_code.py
// compiles it for each architecture that the build leaves out.
#include <array>

#include <weft/kernels/smith_waterman/gpu/packed.cu>
#include <weft/kernels/smith_waterman/gpu/scan_pass.cu>

#include "cuda/dna_kernel.hpp"
#include "cuda/lane_kernels.cu"

namespace weft::testing {

auto dna_kernels() {
  using enum sw::DnaTask;
  return std::array{&align_dna<local, 0>, &align_dna<banded, 32>, &align_dna<extension, 96>,
                    &align_dna<two_piece, 0>};
}

}  // namespace weft::testing

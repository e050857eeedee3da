// Small kernels that ask a device, real or emulated, what its intrinsics do.
#pragma once

#include <vector>

#include <weft/cuda/stream.hpp>

namespace weft::testing {

enum class Probe {
  reverse_block,            ///< through shared memory
  reverse_without_barrier,  ///< the same, with a race
  reverse_warp,             ///< through shared memory
  read_fresh_shared,
  overrun_shared,
  overrun_global,
  shuffles,
  ballot_of_odd_lanes,
  sum,
  packed_maxima,
  stranded_barrier,
};

/// Enqueues a block of 64 threads for each 64 words, each thread with one word to change.
void launch_probe(Probe probe, std::span<unsigned> words, cuda::Stream& stream);

std::vector<unsigned> run_probe(Probe probe, std::vector<unsigned> words);

}  // namespace weft::testing

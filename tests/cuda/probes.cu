#include "cuda/probes.hpp"

#include <weft/cuda/mirror.hpp>
#include <weft/kernels/smith_waterman/gpu/halves.hpp>

namespace weft::testing {
namespace {

constexpr unsigned kThreads = 64;
constexpr unsigned kAll = 0xFFFF'FFFF;

__global__ void ask(Probe probe, unsigned* words) {
  const unsigned thread = threadIdx.x;
  unsigned& word = words[blockIdx.x * kThreads + thread];
  auto* const shared = cuda::shared_memory<unsigned>();
  switch (probe) {
    case Probe::reverse_block:
    case Probe::reverse_without_barrier:
      shared[thread] = word;
      if (probe == Probe::reverse_block) __syncthreads();
      word = shared[kThreads - 1 - thread];
      break;
    case Probe::reverse_warp:
      shared[thread] = word;
      __syncwarp();
      word = shared[thread ^ 31];
      break;
    case Probe::read_fresh_shared:
      word = shared[thread];
      shared[thread] = 0;
      break;
    case Probe::overrun_shared: word = shared[thread + 1]; break;
    case Probe::overrun_global: shared[thread] = words[thread + 1]; break;
    case Probe::shuffles:
      word = __shfl_sync(kAll, word, 9, 8) << 16 | __shfl_up_sync(kAll, word, 2, 8) << 8 |
             __shfl_down_sync(kAll, word, 3);
      break;
    case Probe::ballot_of_odd_lanes:
      if (thread % 2 == 1) word = __ballot_sync(0xAAAA'AAAA, word % 3 == 0);
      break;
    case Probe::sum:
      if (&word != words) atomicAdd(words, word);
      break;
    case Probe::packed_maxima:
      if (thread < 4) {
        const unsigned* in = words + 4;
        word = thread == 0   ? __viaddmax_s16x2(in[0], in[1], in[2])
               : thread == 1 ? __vimax3_s16x2(in[0], in[1], in[2])
               : thread == 2 ? sw::gpu::max_as_floats(in[0], in[2])
                             : sw::gpu::permute(in[0], in[1], 0xC962);
      }
      break;
    case Probe::stranded_barrier: thread == 0 ? __syncthreads() : __syncwarp(); break;
  }
}

}  // namespace

void launch_probe(Probe probe, std::span<unsigned> words, cuda::Stream& stream) {
  cuda::launch(
      stream, ask,
      {static_cast<unsigned>(words.size() / kThreads), kThreads, kThreads * sizeof(unsigned)},
      probe, words.data());
}

std::vector<unsigned> run_probe(Probe probe, std::vector<unsigned> words) {
  cuda::Stream stream;
  cuda::Mirror mirror(stream);
  std::span copy(words.data(), words.size());
  mirror(copy);
  launch_probe(probe, copy, stream);
  mirror.download();
  return words;
}

}  // namespace weft::testing

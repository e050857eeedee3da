// Launches CUDA kernels, and gives a running kernel its thread index and its shared memory. Only
// .cu files include this.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <weft/cuda/check.hpp>
#include <weft/cuda/stream.hpp>
#include <weft/strategies/schedule.hpp>

#define WEFT_DEVICE __device__ __forceinline__

// By default nvcc unrolls a loop four times, which costs registers, code and time to compile.
#ifdef __CUDACC__
#define WEFT_UNROLL _Pragma("unroll")
#define WEFT_UNROLL_TWICE _Pragma("unroll 2")
#define WEFT_UNROLL_NEVER _Pragma("unroll 1")
#else
#define WEFT_UNROLL
#define WEFT_UNROLL_TWICE
#define WEFT_UNROLL_NEVER
#endif

namespace weft::cuda {

inline constexpr unsigned kWarpLanes = 32;
inline constexpr unsigned kWholeWarp = 0xFFFF'FFFF;
inline constexpr auto kMaxThreads = static_cast<unsigned>(Schedule::kBlock.most);

struct Grid {
  unsigned blocks = 1;
  unsigned threads = kWarpLanes;  ///< in each block
  std::size_t shared_bytes = 0;
};

inline unsigned warps_in_block(const Schedule& schedule) {
  return schedule.block.value_or(128) / kWarpLanes;
}

template <class... Parameters>
void launch(Stream& stream, void (*kernel)(Parameters...), Grid grid,
            std::type_identity_t<Parameters>... arguments) {
  const cudaLaunchConfig_t config{grid.blocks, grid.threads, grid.shared_bytes, stream.handle()};
  check(cudaLaunchKernelEx(&config, kernel, arguments...), "launch a kernel");
  stream.count_launches(1);
}

/// Returns a grid with as many blocks of `threads` threads as the GPU can run at once.
template <class... Parameters>
Grid full_grid(const Gpu& gpu, void (*kernel)(Parameters...), unsigned threads,
               std::size_t shared_bytes = 0) {
  const auto* const function = reinterpret_cast<const void*>(kernel);
  gpu.select();
  if (shared_bytes > 0) {
    // Always allow the maximum, since host threads that want different amounts share this setting.
    check(cudaFuncSetAttribute(function, cudaFuncAttributeMaxDynamicSharedMemorySize,
                               static_cast<int>(gpu.max_shared_bytes())),
          "grant shared memory");
  }
  int blocks = 0;
  check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, function, static_cast<int>(threads),
                                                      shared_bytes),
        "load a kernel");
  return {gpu.multiprocessors() * std::max(blocks, 1), threads, shared_bytes};
}

WEFT_DEVICE std::size_t thread_in_grid() {
  return std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
}

/// The time on the GPU's clock.
WEFT_DEVICE std::uint64_t nanoseconds() {
#ifdef WEFT_EMULATED_GPU
  return emulator::nanoseconds();
#else
  std::uint64_t time = 0;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
  return time;
#endif
}

/// Ends the thread. The block's barriers no longer wait for it.
WEFT_DEVICE void exit_thread() {
#ifdef WEFT_EMULATED_GPU
  emulator::exit_thread();
#else
  asm volatile("exit;" ::: "memory");
#endif
}

/// The block's shared memory, of the size that its Grid asked for. Kernels declare none of their
/// own, so that the emulator can poison and guard it.
template <class T>
WEFT_DEVICE T* shared_memory() {
#ifdef WEFT_EMULATED_GPU
  std::byte* const bytes = emulator::shared_memory();
#else
  extern __shared__ __align__(16) std::byte bytes[];
#endif
  return reinterpret_cast<T*>(bytes);
}

}  // namespace weft::cuda

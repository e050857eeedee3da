#pragma once

#include <cuda_runtime.h>

#include <cstddef>

namespace weft::cuda {

/// The block's shared memory, of the size that its Grid asked for. Kernels declare none of their
/// own, so that the emulator can poison and guard it.
template <class T>
__device__ __forceinline__ T* shared_memory() {
#ifdef WEFT_EMULATED_GPU
  std::byte* const bytes = emulator::shared_memory();
#else
  extern __shared__ __align__(16) std::byte bytes[];
#endif
  return reinterpret_cast<T*>(bytes);
}

}  // namespace weft::cuda

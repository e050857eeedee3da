#pragma once

#include <cuda_runtime.h>

#include <string_view>

#include <weft/core/error.hpp>

namespace weft::cuda {

/// Every CUDA call passes through here, but for those of destructors: a fault there is the stream's
/// or the device's, and its next call reports it.
inline void check(cudaError_t status, std::string_view action) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // or CUB would report it again as its own
  const char* const cause = cudaGetErrorString(status);
  if (status == cudaErrorMemoryAllocation) {
    throw DeviceMemoryError("the GPU could not {}: {}", action, cause);
  }
  throw DeviceError("the GPU could not {}: {}", action, cause);
}

}  // namespace weft::cuda

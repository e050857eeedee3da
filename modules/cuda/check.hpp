#pragma once

#include <cuda_runtime.h>

#include <string_view>

#include <weft/core/error.hpp>

namespace weft::cuda {

/// Throws if a CUDA call failed. Every call is checked here, except those in destructors: an error
/// there stays with the stream or the device, and the next call reports it.
inline void check(cudaError_t status, std::string_view action) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // clears the error, which CUB would otherwise report as its own
  const char* const cause = cudaGetErrorString(status);
  if (status == cudaErrorMemoryAllocation) {
    throw DeviceMemoryError("the GPU could not {}: {}", action, cause);
  }
  throw DeviceError("the GPU could not {}: {}", action, cause);
}

}  // namespace weft::cuda

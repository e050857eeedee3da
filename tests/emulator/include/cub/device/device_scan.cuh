// Stands in for CUB's header, with the one call that the project makes.
#pragma once

#include <cuda_runtime.h>

#include <span>
#include <utility>

namespace cub {

struct DeviceScan {
  template <class T>
  static cudaError_t ExclusiveSum(void* scratch, std::size_t& scratch_bytes, T* values,
                                  std::size_t count, cudaStream_t stream) {
    scratch_bytes = 256;
    if (scratch == nullptr) return cudaSuccess;
    return weft::emulator::enqueue_step(stream, [=] {
      T sum = 0;
      for (T& value : std::span(values, count)) sum += std::exchange(value, sum);
    });
  }
};

}  // namespace cub

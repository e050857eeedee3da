// Stands in for the toolkit's header, so that g++ compiles the project's CUDA sources as they are.
// It is stricter than a GPU wherever that exposes a fault: docs/emulator.md lists how.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <span>
#include <tuple>

#include "emulator/machine.hpp"

#define WEFT_EMULATED_GPU

enum cudaError_t {
  cudaSuccess,
  cudaErrorInvalidValue,
  cudaErrorMemoryAllocation,
  cudaErrorInvalidConfiguration,
  cudaErrorInvalidDevicePointer,
  cudaErrorLaunchFailure,
  cudaErrorInvalidResourceHandle,
  cudaErrorInsufficientDriver,
  cudaErrorInvalidDevice,
  cudaErrorNotReady,
};
enum cudaMemcpyKind { cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost, cudaMemcpyDeviceToDevice };
enum cudaDeviceAttr { cudaDevAttrKernelExecTimeout };
enum cudaFuncAttribute { cudaFuncAttributeMaxDynamicSharedMemorySize };
inline constexpr unsigned cudaStreamNonBlocking = 1;
inline constexpr unsigned cudaEventBlockingSync = 1;
inline constexpr unsigned cudaEventDisableTiming = 2;

using cudaStream_t = struct CUstream_st*;
using cudaEvent_t = struct CUevent_st*;

struct cudaDeviceProp {
  const char* name;
  int multiProcessorCount;
  std::size_t sharedMemPerBlockOptin;
};

const char* cudaGetErrorString(cudaError_t error);
cudaError_t cudaGetDeviceCount(int* count);
cudaError_t cudaSetDevice(int number);
cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int number);
cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int number);
cudaError_t cudaMemGetInfo(std::size_t* free, std::size_t* total);

cudaError_t cudaMallocHost(void** result, std::size_t bytes);
cudaError_t cudaFreeHost(void* allocation);
cudaError_t cudaMalloc(void** result, std::size_t bytes);
cudaError_t cudaFree(void* allocation);

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags);
cudaError_t cudaStreamDestroy(cudaStream_t stream);
cudaError_t cudaStreamSynchronize(cudaStream_t stream);
cudaError_t cudaStreamQuery(cudaStream_t stream);
cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream);
cudaError_t cudaMemsetAsync(void* start, int byte, std::size_t bytes, cudaStream_t stream);

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags);
cudaError_t cudaEventDestroy(cudaEvent_t event);
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream);
cudaError_t cudaEventSynchronize(cudaEvent_t event);

inline cudaError_t cudaGetLastError() { return cudaSuccess; }

cudaError_t cudaFuncSetAttribute(const void* kernel, cudaFuncAttribute attribute, int value);

inline cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void*, int,
                                                                 std::size_t) {
  *blocks = 1;
  return cudaSuccess;
}

struct cudaLaunchConfig_t {
  unsigned blocks;
  unsigned threads;
  std::size_t shared_bytes;
  cudaStream_t stream;
};

namespace weft::emulator {

// A program that divides a device allocation into arrays itself says where each begins and ends its
// life. An array starts out poisoned, and AddressSanitizer guards all memory that is in no array.

/// At least this many bytes after an array must be in no other array.
inline constexpr std::size_t kGuardBytes = 16;
cudaError_t begin_array(void* start, std::size_t bytes, cudaStream_t stream);
void end_array(void* start, cudaStream_t stream);

/// Whether it points at memory that this thread's GPU cannot reach.
bool holds_foreign_address(std::span<const std::byte> argument);

cudaError_t enqueue_grid(const void* kernel, const cudaLaunchConfig_t& config,
                         std::function<void()> thread);

/// Host code that stands for a library's kernels.
cudaError_t enqueue_step(cudaStream_t stream, std::function<void()> step);

template <class T>
bool is_foreign(T argument) {
#if __has_builtin(__builtin_clear_padding)
  __builtin_clear_padding(&argument);
#endif
  return holds_foreign_address(std::as_bytes(std::span(&argument, 1)));
}

}  // namespace weft::emulator

template <class... Parameters, class... Arguments>
cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t* config, void (*kernel)(Parameters...),
                               const Arguments&... arguments) {
  if ((weft::emulator::is_foreign<Parameters>(arguments) || ...))
    return cudaErrorInvalidDevicePointer;
  return weft::emulator::enqueue_grid(
      reinterpret_cast<const void*>(kernel), *config,
      [kernel, copies = std::tuple<Parameters...>(arguments...)] { std::apply(kernel, copies); });
}

#include "emulator/intrinsics.hpp"

// The CUDA runtime, with every call checked and every resource owned.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <memory>
#include <span>
#include <string_view>
#include <type_traits>

#include <weft/core/error.hpp>

namespace weft::cuda {

/// A fault of the device, and not of the input: the same work may succeed on the CPU.
class DeviceError : public Error {
 public:
  using Error::Error;
};

inline void check(cudaError_t status, std::string_view action) {
  if (status != cudaSuccess)
    throw DeviceError("the GPU could not {}: {}", action, cudaGetErrorString(status));
}

/// 0 where there is no driver.
inline int device_count() {
  int count = 0;
  return cudaGetDeviceCount(&count) == cudaSuccess ? count : 0;
}

/// Of this thread's device.
inline int multiprocessors() {
  int device = 0;
  int count = 0;
  check(cudaGetDevice(&device), "be found");
  check(cudaDeviceGetAttribute(&count, cudaDevAttrMultiProcessorCount, device), "be described");
  return count;
}

/// Bytes on the device. Even an empty buffer has a first element, which idle lanes may read.
class Buffer {
 public:
  explicit Buffer(std::size_t bytes) : bytes_(bytes) {
    constexpr std::size_t kLeastBytes = 16;
    void* memory = nullptr;
    check(cudaMalloc(&memory, bytes > 0 ? bytes : kLeastBytes), "allocate memory");
    memory_.reset(memory);
  }

  /// For kernels and copies only.
  template <class T>
  std::span<T> as() const {
    return {static_cast<T*>(memory_.get()), bytes_ / sizeof(T)};
  }

 private:
  struct Free {
    void operator()(void* memory) const { cudaFree(memory); }
  };

  std::unique_ptr<void, Free> memory_;
  std::size_t bytes_;
};

struct Grid {
  unsigned blocks = 1;
  unsigned threads = 32;  ///< in each block
  std::size_t shared_bytes = 0;
};

/// Work is done in order, at any time up to `wait`. Memory on both sides must last until then.
class Stream {
 public:
  Stream() {
    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "make a stream");
    stream_.reset(stream);
  }

  void upload(std::span<const std::byte> from, const Buffer& to) {
    copy(to.as<std::byte>().data(), from.data(), from.size(), cudaMemcpyHostToDevice);
  }
  void download(const Buffer& from, std::span<std::byte> to) {
    copy(to.data(), from.as<std::byte>().data(), to.size(), cudaMemcpyDeviceToHost);
  }

  template <class... Parameters>
  void launch(void (*kernel)(Parameters...), Grid grid,
              std::type_identity_t<Parameters>... arguments) {
    const cudaLaunchConfig_t config{grid.blocks, grid.threads, grid.shared_bytes, stream_.get()};
    check(cudaLaunchKernelEx(&config, kernel, arguments...), "launch a kernel");
  }

  void wait() { check(cudaStreamSynchronize(stream_.get()), "finish its work"); }

 private:
  struct Destroy {
    void operator()(cudaStream_t stream) const { cudaStreamDestroy(stream); }
  };

  void copy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind) {
    if (bytes > 0) check(cudaMemcpyAsync(to, from, bytes, kind, stream_.get()), "copy memory");
  }

  std::unique_ptr<std::remove_pointer_t<cudaStream_t>, Destroy> stream_;
};

}  // namespace weft::cuda

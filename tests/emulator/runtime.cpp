// Device memory is mapped only while stream work runs, which is only when a stream is waited for.
#include <cuda_runtime.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstring>
#include <map>
#include <mutex>
#include <utility>
#include <vector>

#include "emulator/sanitizers.hpp"

struct CUstream_st {
  std::vector<std::function<cudaError_t()>> work;
};

namespace weft::emulator {
namespace {

constexpr std::size_t kMemory = std::size_t{1} << 30;
constexpr std::size_t kMostSharedBytes = 48 << 10;
constexpr int kMultiprocessors = 2;

/// An allocation has this much on each side, which AddressSanitizer guards.
constexpr std::size_t kMargin = 256;

struct Device {
  std::mutex mutex;
  std::map<std::byte*, std::size_t, std::less<>> allocations;
  std::size_t used = 0;

  bool holds(const void* address, std::size_t bytes) const {
    const auto* begin = static_cast<const std::byte*>(address);
    const auto after = allocations.upper_bound(begin);
    if (after == allocations.begin()) return false;
    const auto& [start, size] = *std::prev(after);
    return begin + bytes <= start + size;
  }

  void protect(int access) const {
    for (const auto& [start, size] : allocations)
      ::mprotect(start - kMargin, size + 2 * kMargin, access);
  }
};

Device device;

}  // namespace

bool holds_host_address(std::span<const std::byte> argument) {
  const std::scoped_lock lock(device.mutex);
  const auto page = static_cast<std::uintptr_t>(::sysconf(_SC_PAGESIZE));
  for (; argument.size() >= sizeof(void*); argument = argument.subspan(sizeof(void*))) {
    std::byte* address = nullptr;
    std::memcpy(static_cast<void*>(&address), argument.data(), sizeof(void*));
    // A word that lies where Linux puts heaps and stacks is taken for an address, if it is mapped.
    const auto number = reinterpret_cast<std::uintptr_t>(address);
    unsigned char resident = 0;
    if (number >> 44 == 0 || number >> 47 != 0 || device.holds(address, 0)) continue;
    if (::mincore(address - number % page, 1, &resident) == 0) return true;
  }
  return false;
}

cudaError_t enqueue_grid(const cudaLaunchConfig_t& config, std::function<void()> thread) {
  if (config.gridDim.x == 0 || config.blockDim.x == 0 || config.blockDim.x > kMostThreads ||
      config.dynamicSmemBytes > kMostSharedBytes) {
    return cudaErrorInvalidConfiguration;
  }
  config.stream->work.emplace_back([config, thread = std::move(thread)] {
    for (unsigned block = 0; block < config.gridDim.x; ++block) {
      if (!run_block(block, config.blockDim.x, config.dynamicSmemBytes, thread))
        return cudaErrorLaunchFailure;
    }
    return cudaSuccess;
  });
  return cudaSuccess;
}

}  // namespace weft::emulator

using namespace weft::emulator;

const char* cudaGetErrorString(cudaError_t error) {
  return std::array{"no error",
                    "invalid argument",
                    "out of memory",
                    "invalid configuration argument",
                    "a kernel's argument points into host memory",
                    "the threads of a block wait for each other for ever"}
      .at(error);
}

cudaError_t cudaGetDeviceCount(int* count) {
  *count = 1;
  return cudaSuccess;
}

cudaError_t cudaGetDevice(int* number) {
  *number = 0;
  return cudaSuccess;
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr /*attribute*/, int /*device*/) {
  *value = kMultiprocessors;
  return cudaSuccess;
}

cudaError_t cudaMalloc(void** memory, std::size_t bytes) {
  const std::scoped_lock lock(device.mutex);
  if (bytes > kMemory - device.used) return cudaErrorMemoryAllocation;
  const std::size_t mapped = bytes + 2 * kMargin;
  void* const pages =
      ::mmap(nullptr, mapped, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED) return cudaErrorMemoryAllocation;
  std::byte* const start = static_cast<std::byte*>(pages) + kMargin;
  std::memset(pages, kPoison, mapped);
  tell(__asan_poison_memory_region, pages, kMargin);
  tell(__asan_poison_memory_region, start + bytes, kMargin);
  ::mprotect(pages, mapped, PROT_NONE);
  device.allocations[start] = bytes;
  device.used += bytes;
  *memory = start;
  return cudaSuccess;
}

cudaError_t cudaFree(void* memory) {
  const std::scoped_lock lock(device.mutex);
  const auto allocation = device.allocations.extract(static_cast<std::byte*>(memory));
  if (!allocation) return cudaErrorInvalidValue;
  const std::size_t mapped = allocation.mapped() + 2 * kMargin;
  tell(__asan_unpoison_memory_region, allocation.key() - kMargin, mapped);
  ::munmap(allocation.key() - kMargin, mapped);
  device.used -= allocation.mapped();
  return cudaSuccess;
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned /*flags*/) {
  *stream = new CUstream_st;
  return cudaSuccess;
}

// Work that was never waited for is never done.
cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  delete stream;
  return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  const std::scoped_lock lock(device.mutex);
  device.protect(PROT_READ | PROT_WRITE);
  cudaError_t status = cudaSuccess;
  for (const auto& step : std::exchange(stream->work, {})) {
    if (status == cudaSuccess) status = step();
  }
  device.protect(PROT_NONE);
  return status;
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  const std::scoped_lock lock(device.mutex);
  const bool upload = kind == cudaMemcpyHostToDevice;
  if (!device.holds(upload ? to : from, bytes) || device.holds(upload ? from : to, 0))
    return cudaErrorInvalidValue;
  stream->work.emplace_back([=] {
    std::memcpy(to, from, bytes);
    return cudaSuccess;
  });
  return cudaSuccess;
}

// Stream work runs only when its stream is waited for, and one stream's at a time.
#include <cuda_runtime.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <mutex>
#include <numeric>
#include <random>
#include <utility>
#include <vector>

#include "emulator/memory.hpp"
#include "emulator/sanitizers.hpp"

struct CUstream_st {
  int gpu;
  std::vector<std::function<void()>> work;
  cudaError_t status = cudaSuccess;
};

struct CUevent_st {
  cudaStream_t stream = nullptr;
};

namespace weft::emulator {
namespace {

constexpr std::size_t kUsualSharedBytes = 48 << 10;
constexpr std::size_t kMaxSharedBytes = 64 << 10;
constexpr std::size_t kMaxPoisonedBytes = 1 << 20;  // a pool is large, and mostly never touched

std::mutex mutex;
Memory memory;
std::map<std::pair<int, const void*>, std::size_t> shared_bytes_granted;  // by GPU and kernel
thread_local int current_gpu = 0;
std::minstd_rand shuffler;

/// Counts down to an injected fault, which then lasts.
bool is_spent(long& left) {
  if (left <= 0) return left == 0;
  --left;
  return false;
}

/// The numbers below `count`, in an order that differs from call to call, but not from run to run.
std::vector<unsigned> shuffled(unsigned count) {
  std::vector<unsigned> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  std::ranges::shuffle(numbers, shuffler);
  return numbers;
}

cudaError_t allocate(int owner, void** result, std::size_t bytes) {
  const std::scoped_lock lock(mutex);
  *result = is_spent(machine().allocations_left) ? nullptr : memory.allocate(owner, bytes);
  return *result == nullptr ? cudaErrorMemoryAllocation : cudaSuccess;
}

}  // namespace

cudaError_t begin_array(void* start, std::size_t bytes, cudaStream_t stream) {
  const std::scoped_lock lock(mutex);
  if (is_spent(machine().allocations_left)) return cudaErrorMemoryAllocation;
  if (!memory.begin_array(start, bytes)) return cudaErrorInvalidValue;
  return enqueue_step(stream, [=] {
    tell(__asan_unpoison_memory_region, start, bytes);
    std::memset(start, kPoison, std::min(bytes, kMaxPoisonedBytes));
  });
}

void end_array(void* start, cudaStream_t stream) {
  const std::scoped_lock lock(mutex);
  const std::size_t bytes = memory.end_array(start);
  const auto guard = [=] { tell(__asan_poison_memory_region, start, bytes); };
  if (stream->work.empty()) return guard();
  stream->work.emplace_back(guard);
}

bool holds_foreign_address(std::span<const std::byte> argument) {
  const std::scoped_lock lock(mutex);
  const auto page = static_cast<std::uintptr_t>(::sysconf(_SC_PAGESIZE));
  for (; argument.size() >= sizeof(void*); argument = argument.subspan(sizeof(void*))) {
    std::byte* address = nullptr;
    std::memcpy(static_cast<void*>(&address), argument.data(), sizeof(void*));
    // A word that lies where Linux puts heaps and stacks is taken for an address, if it is mapped.
    const auto number = reinterpret_cast<std::uintptr_t>(address);
    if (number >> 40 < 0x55 || number >> 47 != 0) continue;
    const std::optional<int> owner = memory.owner_of(address);
    if (owner == current_gpu || owner == Memory::kHost) continue;
    unsigned char resident = 0;
    if (::mincore(address - number % page, 1, &resident) == 0) return true;
  }
  return false;
}

cudaError_t enqueue_step(cudaStream_t stream, std::function<void()> step) {
  if (stream->gpu != current_gpu) return cudaErrorInvalidResourceHandle;
  stream->work.emplace_back([stream, step = std::move(step)] {
    if (stream->status == cudaSuccess) step();
  });
  return cudaSuccess;
}

cudaError_t enqueue_grid(const void* kernel, const cudaLaunchConfig_t& config,
                         std::function<void()> thread) {
  const std::scoped_lock lock(mutex);
  const std::size_t granted = shared_bytes_granted[{current_gpu, kernel}];
  if (config.blocks == 0 || config.threads == 0 || config.threads > kMaxThreads ||
      config.shared_bytes > std::max(granted, kUsualSharedBytes)) {
    return cudaErrorInvalidConfiguration;
  }
  return enqueue_step(config.stream, [config, thread = std::move(thread)] {
    bool sound = !is_spent(machine().launches_left);
    for (const unsigned block : shuffled(config.blocks)) {
      sound = sound && run_block({block, config.blocks, 0, config.threads},
                                 shuffled(config.threads), config.shared_bytes, thread);
    }
    if (!sound) config.stream->status = cudaErrorLaunchFailure;
  });
}

}  // namespace weft::emulator

using namespace weft::emulator;

const char* cudaGetErrorString(cudaError_t error) {
  return std::array{"no error",
                    "invalid argument",
                    "out of memory",
                    "invalid configuration argument",
                    "a kernel's argument points outside its GPU",
                    "a kernel failed, or its threads wait for each other for ever",
                    "the stream is another GPU's",
                    "there is no driver",
                    "invalid device ordinal",
                    "the stream has work left"}
      .at(error);
}

cudaError_t cudaGetDeviceCount(int* count) {
  if (machine().gpus == 0) return cudaErrorInsufficientDriver;
  *count = machine().gpus;
  return cudaSuccess;
}

cudaError_t cudaSetDevice(int number) {
  if (machine().gpus == 0) return cudaErrorInsufficientDriver;
  if (number < 0 || number >= machine().gpus) return cudaErrorInvalidDevice;
  current_gpu = number;
  return cudaSuccess;
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int /*number*/) {
  *properties = {"emulator", machine().multiprocessors, kMaxSharedBytes};
  return cudaSuccess;
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr /*attribute*/, int /*number*/) {
  *value = machine().watchdog > 0 ? 1 : 0;
  return cudaSuccess;
}

cudaError_t cudaMemGetInfo(std::size_t* free, std::size_t* total) {
  const std::scoped_lock lock(mutex);
  *total = machine().megabytes << 20;
  *free = *total - memory.used_by(current_gpu);
  return cudaSuccess;
}

cudaError_t cudaFuncSetAttribute(const void* kernel, cudaFuncAttribute /*attribute*/, int value) {
  const std::scoped_lock lock(mutex);
  if (std::cmp_greater(value, kMaxSharedBytes)) return cudaErrorInvalidValue;
  shared_bytes_granted[{current_gpu, kernel}] = value;
  return cudaSuccess;
}

cudaError_t cudaMallocHost(void** result, std::size_t bytes) {
  return allocate(Memory::kHost, result, bytes);
}

cudaError_t cudaFreeHost(void* allocation) {
  const std::scoped_lock lock(mutex);
  memory.free(allocation);
  return cudaSuccess;
}

cudaError_t cudaMalloc(void** result, std::size_t bytes) {
  return allocate(current_gpu, result, bytes);
}

cudaError_t cudaFree(void* allocation) { return cudaFreeHost(allocation); }

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned /*flags*/) {
  *stream = new CUstream_st{current_gpu};
  return cudaSuccess;
}

// Work that was never waited for is never done.
cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  delete stream;
  return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  const std::scoped_lock lock(mutex);
  memory.expose(stream->gpu, true);
  for (const auto& step : std::exchange(stream->work, {})) step();
  memory.expose(stream->gpu, false);
  return stream->status;
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return stream->work.empty() ? stream->status : cudaErrorNotReady;
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned /*flags*/) {
  *event = new CUevent_st;
  return cudaSuccess;
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  delete event;
  return cudaSuccess;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  event->stream = stream;
  return stream->gpu == current_gpu ? cudaSuccess : cudaErrorInvalidResourceHandle;
}

// It runs all of the stream's work, so an event must be waited for as soon as it is recorded.
cudaError_t cudaEventSynchronize(cudaEvent_t event) { return cudaStreamSynchronize(event->stream); }

// The host's side must be pinned: a GPU would take other memory, but overlap nothing with the copy.
cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  const std::scoped_lock lock(mutex);
  const bool up = kind == cudaMemcpyHostToDevice;
  const bool down = kind == cudaMemcpyDeviceToHost;
  if (!memory.holds(up ? Memory::kHost : stream->gpu, from, bytes) ||
      !memory.holds(down ? Memory::kHost : stream->gpu, to, bytes)) {
    return cudaErrorInvalidValue;
  }
  return enqueue_step(stream, [=] {
    std::memcpy(to, from, bytes);
    if (up) machine().bytes_uploaded += bytes;
    if (down) machine().bytes_downloaded += bytes;
    if (down && is_spent(machine().downloads_left)) std::memset(to, 0, bytes);
  });
}

cudaError_t cudaMemsetAsync(void* start, int byte, std::size_t bytes, cudaStream_t stream) {
  const std::scoped_lock lock(mutex);
  if (!memory.holds(stream->gpu, start, bytes)) return cudaErrorInvalidValue;
  return enqueue_step(stream, [=] { std::memset(start, byte, bytes); });
}

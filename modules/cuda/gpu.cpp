#include <weft/cuda/gpu.hpp>

#include <algorithm>
#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include <weft/cuda/check.hpp>
#include <weft/cuda/stream.hpp>

namespace weft::cuda {

struct Gpu::PersistentArrays {
  explicit PersistentArrays(Gpu& gpu) : stream({std::shared_ptr<Gpu>(), &gpu}) {}

  Stream stream;  ///< has a non-owning pointer to the Gpu, to avoid a cycle
  std::vector<Array<std::byte>> on_device;
  std::vector<Pinned> on_host;
  std::map<std::pair<const void*, std::size_t>, const void*> copies;
};

int device_count() {
  int count = 0;
  return cudaGetDeviceCount(&count) == cudaSuccess ? count : 0;
}

Gpu::Gpu(int number, std::optional<std::size_t> memory)
    : number_(number), pinned_heap_(number, Heap::Kind::pinned, SIZE_MAX) {
  select();
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, number), "be described");
  name_ = properties.name;
  multiprocessors_ = properties.multiProcessorCount;
  max_shared_bytes_ = properties.sharedMemPerBlockOptin;
  int has_timeout = 0;
  check(cudaDeviceGetAttribute(&has_timeout, cudaDevAttrKernelExecTimeout, number), "be described");
  has_watchdog_ = has_timeout != 0;

  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "measure its memory");
  const std::size_t usable = free - free / 8;  // the rest is for code and for fragmentation
  memory_ = std::min(memory.value_or(usable), usable);
  device_heap_.emplace(number, Heap::Kind::device, memory_);
}

Gpu::~Gpu() = default;

void Gpu::select() const { check(cudaSetDevice(number_), "be opened"); }

const void* Gpu::resident_copy(std::span<const std::byte> bytes) {
  const std::scoped_lock lock(mutex_);
  if (!persistent_arrays_) persistent_arrays_ = std::make_unique<PersistentArrays>(*this);
  auto& [stream, on_device, on_host, copies] = *persistent_arrays_;
  const void*& copy = copies[{bytes.data(), bytes.size()}];
  if (copy != nullptr) return copy;
  if (resident_bytes_ + bytes.size() > memory_ - memory_ / 4) {
    select();
    std::ranges::copy(bytes, on_host.emplace_back(pin(bytes.size())).get());
    return copy = on_host.back().get();
  }
  on_device.push_back(stream.upload(bytes));
  stream.wait();
  resident_bytes_ += bytes.size();
  return copy = on_device.back().data();
}

}  // namespace weft::cuda

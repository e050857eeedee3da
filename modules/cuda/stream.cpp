#include <weft/cuda/stream.hpp>

#include <cstring>

#include <weft/core/host_clock.hpp>
#include <weft/cuda/check.hpp>

namespace weft::cuda {
namespace {

/// An upload goes in parts of this size, so that one part crosses the bus while the host copies the
/// next to pinned memory.
constexpr std::size_t kUploadPart = std::size_t{4} << 20;

/// A stream waits rather than hold more pinned memory than this for its uploads, or for a download.
constexpr std::size_t kMaxPinnedBytes = std::size_t{512} << 20;

/// The bytes that an array takes in a heap. The emulator guards some more after it.
constexpr std::size_t size_in_heap(std::size_t bytes) {
#ifdef WEFT_EMULATED_GPU
  bytes += emulator::kGuardBytes;
#endif
  return (bytes + Heap::kAlignment - 1) / Heap::kAlignment * Heap::kAlignment;
}

}  // namespace

void detail::Unpin::operator()(std::byte* memory) const { cudaFreeHost(memory); }

void detail::Release::operator()(void* memory) const {
#ifdef WEFT_EMULATED_GPU
  emulator::end_array(memory, stream->handle_);
#endif
  released->add({static_cast<std::byte*>(memory), bytes});
  if (stream->is_idle()) stream->give_back_memory();
}

Pinned pin(std::size_t bytes) {
  void* memory = nullptr;
  check(cudaMallocHost(&memory, bytes), "pin memory");
  return Pinned(static_cast<std::byte*>(memory));
}

Stream::Stream(std::shared_ptr<Gpu> gpu) : gpu_(std::move(gpu)) {
  gpu_->select();
  check(cudaEventCreateWithFlags(&done_, cudaEventBlockingSync | cudaEventDisableTiming),
        "make an event");
  const cudaError_t status = cudaStreamCreateWithFlags(&handle_, cudaStreamNonBlocking);
  if (status != cudaSuccess) cudaEventDestroy(done_);
  check(status, "make a stream");
}

Stream::~Stream() {
  cudaSetDevice(gpu_->number_);
  cudaStreamSynchronize(handle_);
  give_back_memory();
  cudaStreamDestroy(handle_);
  cudaEventDestroy(done_);
}

CUstream_st* Stream::handle() const {
  gpu_->select();
  return handle_;
}

void Stream::wait() {
  if (!is_idle()) {
    ++traffic_.waits;
    const GpuWait not_host_time;
    check(cudaEventRecord(done_, handle()), "finish its work");
    check(cudaEventSynchronize(done_), "finish its work");
  }
  ++calls_of_wait_;
  give_back_memory();
}

/// False also if the stream has failed.
bool Stream::is_idle() const {
  cudaSetDevice(gpu_->number_);
  if (cudaStreamQuery(handle_) == cudaSuccess) return true;
  cudaGetLastError();
  return false;
}

void Stream::give_back_memory() {
  gpu_->device_heap_->give_back(released_on_device_);
  gpu_->pinned_heap_.give_back(released_pinned_);
  bytes_being_sent_ = 0;
}

detail::HeapMemory Stream::reserve(std::size_t bytes) {
  const std::size_t size = size_in_heap(bytes);
  std::byte* start = released_on_device_.take(size);
  if (start == nullptr) start = gpu_->device_heap_->take(size, traffic_.allocations);
  if (start == nullptr && !released_on_device_.empty()) {
    wait();  // The released ranges then merge with their neighbours in the heap.
    start = gpu_->device_heap_->take(size, traffic_.allocations);
  }
  if (start == nullptr) check(cudaErrorMemoryAllocation, "allocate memory");
  detail::HeapMemory memory(start, {this, &released_on_device_, size});
#ifdef WEFT_EMULATED_GPU
  check(emulator::begin_array(start, bytes, handle()), "allocate memory");
#endif
  return memory;
}

detail::HeapMemory Stream::reserve_pinned(std::size_t bytes) {
  const std::size_t size = size_in_heap(bytes);
  std::byte* const start = gpu_->pinned_heap_.take(size, traffic_.allocations);
  if (start == nullptr) check(cudaErrorMemoryAllocation, "pin memory");
  return {start, {this, &released_pinned_, size}};
}

/// No queued work may still use the memory.
std::shared_ptr<void> Stream::share(detail::HeapMemory pinned) const {
  const auto give_back = [gpu = gpu_, bytes = pinned.get_deleter().bytes](void* start) {
    FreeRanges range;
    range.add({static_cast<std::byte*>(start), bytes});
    gpu->pinned_heap_.give_back(range);
  };
  return {pinned.release(), give_back};
}

void Stream::clear(void* memory, std::size_t bytes) {
  check(cudaMemsetAsync(memory, 0, bytes, handle()), "clear memory");
}

void Stream::copy(const void* from, void* to, std::size_t bytes) {
  if (bytes == 0) return;
  check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, handle()), "copy memory");
}

void Stream::send(std::span<const std::byte> from, void* to) {
  for (std::size_t done = 0; done < from.size(); done += kUploadPart) {
    const std::size_t bytes = std::min(from.size() - done, kUploadPart);
    // A stream that has caught up needs no waiting for, and its earlier parts' memory is free.
    if (bytes_being_sent_ + bytes > kMaxPinnedBytes || (done > 0 && is_idle())) wait();
    const detail::HeapMemory pinned = reserve_pinned(bytes);
    std::memcpy(pinned.get(), &from[done], bytes);
    check(cudaMemcpyAsync(static_cast<std::byte*>(to) + done, pinned.get(), bytes,
                          cudaMemcpyHostToDevice, handle()),
          "copy memory");
    bytes_being_sent_ += bytes;
    traffic_.bytes_to_device += bytes;
  }
}

detail::HeapMemory Stream::start_receiving(const void* from, std::size_t bytes) {
  detail::HeapMemory pinned = reserve_pinned(bytes);
  check(cudaMemcpyAsync(pinned.get(), from, bytes, cudaMemcpyDeviceToHost, handle()),
        "copy memory");
  traffic_.bytes_to_host += bytes;
  return pinned;
}

void Stream::receive(const void* from, std::span<std::byte> to) {
  for (std::size_t done = 0; done < to.size(); done += kMaxPinnedBytes) {
    const std::size_t bytes = std::min(to.size() - done, kMaxPinnedBytes);
    const detail::HeapMemory pinned =
        start_receiving(static_cast<const std::byte*>(from) + done, bytes);
    wait();
    std::memcpy(&to[done], pinned.get(), bytes);
  }
}

std::shared_ptr<Stream> stream_in(std::any& given) {
  if (!given.has_value()) given = std::make_shared<Stream>();
  return std::any_cast<std::shared_ptr<Stream>>(given);
}

}  // namespace weft::cuda

#include <weft/cuda/stream.hpp>

#include <weft/cuda/check.hpp>

namespace weft::cuda {
namespace {

/// The size of the pinned buffer: enough for a typical batch. Larger copies are made in parts.
constexpr std::size_t kStagingBytes = std::size_t{8} << 20;

}  // namespace

void detail::Unpin::operator()(std::byte* memory) const { cudaFreeHost(memory); }

void detail::Release::operator()(void* memory) const { stream->release(memory, bytes); }

Pinned pin(std::size_t bytes) {
  void* memory = nullptr;
  check(cudaMallocHost(&memory, bytes), "pin memory");
  return Pinned(static_cast<std::byte*>(memory));
}

Stream::Stream(std::shared_ptr<Gpu> gpu) : gpu_(std::move(gpu)) {
  gpu_->select();
  staging_ = pin(kStagingBytes);
  check(cudaStreamCreateWithFlags(&handle_, cudaStreamNonBlocking), "make a stream");
}

Stream::~Stream() {
  cudaStreamSynchronize(handle_);
  cudaStreamDestroy(handle_);
}

CUstream_st* Stream::handle() const {
  gpu_->select();
  return handle_;
}

void Stream::wait() {
  check(cudaStreamSynchronize(handle()), "finish its work");
  staged_ = 0;
}

std::unique_ptr<void, detail::Release> Stream::reserve(std::size_t bytes) {
  CUstream_st* const stream = handle();
  void* memory = nullptr;
  const bool allowed = (gpu_->used_ += bytes) <= gpu_->memory_;
  const cudaError_t status =
      allowed ? cudaMallocAsync(&memory, bytes, stream) : cudaErrorMemoryAllocation;
  if (status != cudaSuccess) gpu_->used_ -= bytes;
  check(status, "allocate memory");
  return {memory, {this, bytes}};
}

void Stream::release(void* memory, std::size_t bytes) {
  cudaFreeAsync(memory, handle_);
  gpu_->used_ -= bytes;
}

void Stream::clear(void* memory, std::size_t bytes) {
  check(cudaMemsetAsync(memory, 0, bytes, handle()), "clear memory");
}

void Stream::copy(const void* from, void* to, std::size_t bytes) {
  check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, handle()), "copy memory");
}

/// Returns at most `max_bytes` bytes of the pinned buffer, which the caller may use until the next
/// wait.
std::span<std::byte> Stream::stage(std::size_t max_bytes) {
  if (staged_ == kStagingBytes) wait();
  const std::span room(staging_.get() + staged_, std::min(max_bytes, kStagingBytes - staged_));
  staged_ += room.size();
  return room;
}

void Stream::send(std::span<const std::byte> from, void* to) {
  for (std::size_t done = 0; done < from.size();) {
    const std::span<std::byte> room = stage(from.size() - done);
    std::ranges::copy(from.subspan(done, room.size()), room.begin());
    check(cudaMemcpyAsync(static_cast<std::byte*>(to) + done, room.data(), room.size(),
                          cudaMemcpyHostToDevice, handle()),
          "copy memory");
    done += room.size();
  }
}

void Stream::receive(const void* from, std::span<std::byte> to) {
  for (std::size_t done = 0; done < to.size();) {
    const std::span<std::byte> room = stage(to.size() - done);
    check(cudaMemcpyAsync(room.data(), static_cast<const std::byte*>(from) + done, room.size(),
                          cudaMemcpyDeviceToHost, handle()),
          "copy memory");
    wait();
    std::ranges::copy(room, to.subspan(done).begin());
    done += room.size();
  }
}

std::shared_ptr<Stream> stream_in(std::any& given) {
  if (!given.has_value()) given = std::make_shared<Stream>();
  return std::any_cast<std::shared_ptr<Stream>>(given);
}

}  // namespace weft::cuda

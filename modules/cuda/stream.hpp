// A CUDA stream, and the GPU arrays and pinned host memory that it works with.
#pragma once

#include <algorithm>
#include <any>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include <weft/core/counters.hpp>
#include <weft/cuda/gpu.hpp>

struct CUevent_st;
struct CUstream_st;

namespace weft::cuda {

class Stream;

namespace detail {

struct Unpin {
  void operator()(std::byte* memory) const;
};

struct Release {
  Stream* stream;
  FreeRanges* released;  ///< the stream's list for this kind of memory
  std::size_t bytes;
  void operator()(void* memory) const;
};

/// Memory that a stream took from one of its Gpu's heaps.
using HeapMemory = std::unique_ptr<void, Release>;

}  // namespace detail

/// Page-locked host memory, which a GPU can access directly.
using Pinned = std::unique_ptr<std::byte, detail::Unpin>;
Pinned pin(std::size_t bytes);

/// An array in GPU memory, which the host must not dereference. It may be destroyed while its
/// stream still has work queued on it, and must be destroyed before the stream is. Even an empty
/// allocation has room for one value, which idle lanes may read.
template <class T>
class Array {
 public:
  Array() = default;

  T* data() const { return static_cast<T*>(memory_.get()); }
  std::size_t size() const { return memory_ ? size_ : 0; }
  bool empty() const { return size() == 0; }
  std::span<T> span() const { return {data(), size()}; }
  std::span<const T> view() const { return {data(), size()}; }

 private:
  friend class Stream;

  detail::HeapMemory memory_{nullptr, {}};
  std::size_t size_ = 0;
};

/// Values that are being copied to pinned memory on the host. Several copies can so share one wait.
/// It must be destroyed before its stream is.
template <class T>
class Download {
 public:
  /// Waits for the stream, unless that has been waited for since the copy was queued.
  std::span<T> values() const;

  /// Returns an owner of the values' memory, which may outlive the stream and pass to any thread.
  /// Call it after `values`.
  std::shared_ptr<void> release() &&;

 private:
  friend class Stream;

  Download(detail::HeapMemory pinned, std::size_t size, std::uint64_t earlier_waits)
      : pinned_(std::move(pinned)), size_(size), earlier_waits_(earlier_waits) {}

  detail::HeapMemory pinned_;
  std::size_t size_;
  std::uint64_t earlier_waits_;
};

/// One host thread's queue of work for a GPU. The work runs asynchronously and in order, and is
/// complete when `wait` returns. Copies pass through pinned memory, so they overlap with the
/// kernels of other streams.
class Stream {
 public:
  explicit Stream(std::shared_ptr<Gpu> gpu = std::make_shared<Gpu>());
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  ~Stream();

  Gpu& gpu() const { return *gpu_; }

  /// Returns the handle to pass to CUDA calls, and makes this stream's GPU the current device.
  CUstream_st* handle() const;

  /// Throws DeviceMemoryError if the allocation would exceed the Gpu's memory limit.
  template <class T>
  Array<T> allocate(std::size_t count) {
    Array<T> array;
    array.memory_ = reserve(std::max<std::size_t>(count, 1) * sizeof(T));
    array.size_ = count;
    return array;
  }

  template <class T>
  Array<T> zeros(std::size_t count) {
    Array<T> array = allocate<T>(count);
    clear(array.data(), count * sizeof(T));
    return array;
  }

  /// Copies `values` to the GPU. The caller may change them as soon as this returns.
  template <class T>
  Array<std::remove_const_t<T>> upload(std::span<T> values) {
    auto array = allocate<std::remove_const_t<T>>(values.size());
    send(std::as_bytes(values), array.memory_.get());
    return array;
  }

  /// Copies values from the GPU to the host, and waits for the stream.
  template <class T>
  void download(const T* from, std::span<T> to) {
    receive(from, std::as_writable_bytes(to));
  }
  template <class T>
  std::vector<T> download(const Array<T>& from) {
    std::vector<T> values(from.size());
    download(from.data(), std::span(values));
    return values;
  }
  template <class T>
  T fetch(const T* from) {
    return start_download(std::span(from, 1)).values().front();
  }

  /// Queues the copy of one or more values to the host, and does not wait.
  template <class T>
  Download<T> start_download(std::span<const T> from) {
    return {start_receiving(from.data(), from.size_bytes()), from.size(), calls_of_wait_};
  }

  /// Copies bytes within the GPU.
  void copy(const void* from, void* to, std::size_t bytes);

  /// Concatenates the parts.
  template <class T>
  Array<T> join(std::vector<Array<T>> parts) {
    if (parts.size() == 1) return std::move(parts.front());
    std::size_t size = 0;
    for (const Array<T>& part : parts) size += part.size();
    Array<T> whole = allocate<T>(size);
    for (T* next = whole.data(); const Array<T>& part : parts) {
      copy(part.data(), next, part.size() * sizeof(T));
      next += part.size();
    }
    return whole;
  }

  /// Blocks without spinning until the queued work is done, and throws if any of it failed.
  void wait();

  void count_launches(std::size_t kernels) { traffic_.launches += kernels; }

  /// Returns what the stream has done since the last call.
  GpuTraffic take_traffic() { return std::exchange(traffic_, {}); }

 private:
  friend detail::Release;
  template <class T>
  friend class Download;

  detail::HeapMemory reserve(std::size_t bytes);
  detail::HeapMemory reserve_pinned(std::size_t bytes);
  std::shared_ptr<void> share(detail::HeapMemory pinned) const;
  bool is_idle() const;
  void give_back_memory();
  void clear(void* memory, std::size_t bytes);
  void send(std::span<const std::byte> from, void* to);
  detail::HeapMemory start_receiving(const void* from, std::size_t bytes);
  void receive(const void* from, std::span<std::byte> to);

  std::shared_ptr<Gpu> gpu_;
  CUstream_st* handle_ = nullptr;
  CUevent_st* done_ = nullptr;
  GpuTraffic traffic_;
  std::uint64_t calls_of_wait_ = 0;  ///< those that succeeded

  // Memory that was released while queued work may still use it. It goes back to the Gpu's heaps
  // once that work is done. Until then only this stream's later work may reuse the device memory.
  FreeRanges released_on_device_;
  FreeRanges released_pinned_;
  std::size_t bytes_being_sent_ = 0;
};

template <class T>
std::span<T> Download<T>::values() const {
  Stream& stream = *pinned_.get_deleter().stream;
  if (stream.calls_of_wait_ == earlier_waits_) stream.wait();
  return {static_cast<T*>(pinned_.get()), size_};
}

template <class T>
std::shared_ptr<void> Download<T>::release() && {
  const Stream& stream = *pinned_.get_deleter().stream;
  return stream.share(std::move(pinned_));
}

/// Returns the stream in `given`, which a graph's modules share. If `given` is empty, first stores
/// a new stream on the first GPU in it.
std::shared_ptr<Stream> stream_in(std::any& given);

}  // namespace weft::cuda

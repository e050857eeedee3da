// A CUDA stream, and the GPU arrays and pinned host memory that it works with.
#pragma once

#include <algorithm>
#include <any>
#include <cstddef>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include <weft/cuda/gpu.hpp>

struct CUstream_st;

namespace weft::cuda {

class Stream;

namespace detail {

struct Unpin {
  void operator()(std::byte* memory) const;
};

struct Release {
  Stream* stream;
  std::size_t bytes;
  void operator()(void* memory) const;
};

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

  std::unique_ptr<void, detail::Release> memory_{nullptr, {}};
  std::size_t size_ = 0;
};

/// One host thread's queue of work for a GPU. The work runs asynchronously and in order, and is
/// complete when `wait` returns. Copies pass through a pinned buffer, so they overlap with the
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
    T value;
    download(from, std::span(&value, 1));
    return value;
  }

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

  void wait();

 private:
  friend detail::Release;

  std::unique_ptr<void, detail::Release> reserve(std::size_t bytes);
  void release(void* memory, std::size_t bytes);
  void clear(void* memory, std::size_t bytes);
  void copy(const void* from, void* to, std::size_t bytes);
  void send(std::span<const std::byte> from, void* to);
  void receive(const void* from, std::span<std::byte> to);
  std::span<std::byte> stage(std::size_t max_bytes);

  std::shared_ptr<Gpu> gpu_;
  Pinned staging_;
  std::size_t staged_ = 0;
  CUstream_st* handle_ = nullptr;
};

/// Returns the stream in `given`, which a graph's modules share. If `given` is empty, first stores
/// a new stream on the first GPU in it.
std::shared_ptr<Stream> stream_in(std::any& given);

}  // namespace weft::cuda

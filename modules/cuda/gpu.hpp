// This header and stream.hpp need no CUDA header, so any C++ source can include them.
#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>

#include <weft/core/error.hpp>
#include <weft/cuda/heap.hpp>

namespace weft::cuda {

/// Returns the number of GPUs, or 0 if there is no driver.
int device_count();

/// One card, and the memory that a job may use on it. Threads share it, each with a Stream.
class Gpu {
 public:
  /// `memory` limits the bytes that the job may use. By default it may use most of the free memory.
  explicit Gpu(int number = 0, std::optional<std::size_t> memory = {});
  ~Gpu();

  const std::string& name() const { return name_; }
  unsigned multiprocessors() const { return multiprocessors_; }
  std::size_t max_shared_bytes() const { return max_shared_bytes_; }  ///< for one block

  /// Whether a launch that runs for about 2 s is ended, because the card drives a display.
  bool has_watchdog() const { return has_watchdog_; }

  /// The bytes left for batches, after the arrays that `resident` has uploaded.
  std::size_t working_memory() const { return memory_ - resident_bytes_; }

  /// Uploads an array, such as an index, on the first call, and returns the same copy on later
  /// calls. The array must outlive this object unchanged. If the copy would leave too little memory
  /// for batches, it is pinned in the host's memory instead, and read across the bus.
  template <class T>
  std::span<const T> resident(std::span<const T> array) {
    return {static_cast<const T*>(resident_copy(std::as_bytes(array))), array.size()};
  }

  /// Makes this GPU the current device of the calling thread.
  void select() const;

 private:
  friend class Stream;
  struct PersistentArrays;

  const void* resident_copy(std::span<const std::byte> bytes);

  int number_;
  std::string name_;
  unsigned multiprocessors_ = 0;
  std::size_t max_shared_bytes_ = 0;
  bool has_watchdog_ = false;
  std::size_t memory_ = 0;
  std::optional<Heap> device_heap_;
  Heap pinned_heap_;  ///< for the host's side of copies
  std::atomic<std::size_t> resident_bytes_ = 0;
  std::mutex mutex_;
  std::unique_ptr<PersistentArrays> persistent_arrays_;
};

}  // namespace weft::cuda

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

namespace weft::cuda {

/// 0 where there is no driver.
int device_count();

/// One card, and the memory that a job may use on it. Threads share it, each with a Stream.
class Gpu {
 public:
  /// By default the job may use most of what is free.
  explicit Gpu(int number = 0, std::optional<std::size_t> memory = {});
  ~Gpu();

  const std::string& name() const { return name_; }
  unsigned multiprocessors() const { return multiprocessors_; }
  std::size_t most_shared_bytes() const { return most_shared_bytes_; }  ///< of a block

  /// What the resident arrays leave for batches.
  std::size_t working_memory() const { return memory_ - resident_bytes_; }

  /// The one copy of an array that outlives this object unchanged, such as an index. If it would
  /// leave too little for batches, it is pinned in the host's memory and read across the bus.
  template <class T>
  std::span<const T> resident(std::span<const T> array) {
    return {static_cast<const T*>(resident_copy(std::as_bytes(array))), array.size()};
  }

  /// Makes it the device of this thread's CUDA calls.
  void select() const;

 private:
  friend class Stream;
  struct Residents;

  const void* resident_copy(std::span<const std::byte> bytes);

  int number_;
  std::string name_;
  unsigned multiprocessors_ = 0;
  std::size_t most_shared_bytes_ = 0;
  std::size_t memory_ = 0;
  std::atomic<std::size_t> used_ = 0;
  std::atomic<std::size_t> resident_bytes_ = 0;
  std::mutex mutex_;
  std::unique_ptr<Residents> residents_;
};

}  // namespace weft::cuda

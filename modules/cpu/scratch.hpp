#pragma once

#include <hwy/aligned_allocator.h>

#include <cstddef>
#include <cstdint>
#include <new>

namespace weft {

/// Working memory that only grows and is never cleared. It starts on a cache line.
template <class Usual = std::uint8_t>
class Scratch {
 public:
  /// Returns room for `count` values. The old contents are lost if the buffer has to grow.
  template <class T = Usual>
  T* of_size(std::size_t count) {
    if (const std::size_t bytes = count * sizeof(T); bytes > bytes_) {
      memory_.reset();
      bytes_ = 0;
      memory_ = hwy::AllocateAligned<std::uint8_t>(bytes);
      if (!memory_) throw std::bad_alloc();
      bytes_ = bytes;
    }
    return reinterpret_cast<T*>(memory_.get());
  }

 private:
  hwy::AlignedFreeUniquePtr<std::uint8_t[]> memory_;
  std::size_t bytes_ = 0;
};

}  // namespace weft

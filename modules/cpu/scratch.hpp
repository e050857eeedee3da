#pragma once

#include <cstddef>
#include <memory>
#include <new>

namespace weft {

/// Working memory that only grows and is never cleared. It starts on a cache line.
template <class T>
class Scratch {
 public:
  /// What it held is lost if it grows.
  T* of_size(std::size_t size) {
    if (size > size_) {
      memory_.reset();
      size_ = 0;
      memory_.reset(::operator new(size * sizeof(T), kLine));
      size_ = size;
    }
    return static_cast<T*>(memory_.get());
  }

 private:
  static constexpr std::align_val_t kLine{64};

  struct Free {
    void operator()(void* memory) const { ::operator delete(memory, kLine); }
  };

  std::unique_ptr<void, Free> memory_;
  std::size_t size_ = 0;
};

}  // namespace weft

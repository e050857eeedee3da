#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <memory>
#include <new>
#include <span>

namespace gpualign {

/// Zeroed memory for a table that is read at random, and so asks for huge pages. The element past
/// its end may be read too.
template <class T>
class LargeArray {
 public:
  LargeArray() = default;
  explicit LargeArray(std::size_t size) : size_(size) {
    const std::size_t bytes = (size + 1) * sizeof(T);
    void* memory =
        ::mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) throw std::bad_alloc();
    ::madvise(memory, bytes, MADV_HUGEPAGE);
    elements_ = {static_cast<T*>(memory), Unmap{bytes}};
  }

  std::span<T> span() { return {elements_.get(), size_}; }
  std::span<const T> span() const { return {elements_.get(), size_}; }
  T& operator[](std::size_t index) { return elements_[index]; }

 private:
  struct Unmap {
    std::size_t bytes;
    void operator()(T* memory) const { ::munmap(memory, bytes); }
  };

  std::unique_ptr<T[], Unmap> elements_;
  std::size_t size_ = 0;
};

}  // namespace gpualign

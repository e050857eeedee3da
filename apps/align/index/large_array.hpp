#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <memory>
#include <new>
#include <span>

namespace gpualign {

/// A zero-filled array for a table that is accessed at random, and therefore asks for huge pages.
/// The element just past its end may be read too.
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
    elements_ = {static_cast<T*>(memory), [bytes](T* start) { ::munmap(start, bytes); }};
  }

  /// A read-only view of `size` elements of a memory-mapped file, from byte `offset` on.
  LargeArray(const std::shared_ptr<void>& file, std::size_t offset, std::size_t size)
      : elements_(file, reinterpret_cast<T*>(static_cast<char*>(file.get()) + offset)),
        size_(size) {}

  std::span<T> span() { return {elements_.get(), size_}; }
  std::span<const T> span() const { return {elements_.get(), size_}; }
  T& operator[](std::size_t index) { return elements_.get()[index]; }

 private:
  std::shared_ptr<T[]> elements_;
  std::size_t size_ = 0;
};

}  // namespace gpualign

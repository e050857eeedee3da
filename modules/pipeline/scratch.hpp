// Working memory for one call of a PerParent stage, on the CPU or on a GPU.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <ranges>
#include <span>
#include <type_traits>

#include <weft/core/portable_ranges.hpp>
#include <weft/pipeline/pool.hpp>

namespace weft {

/// Hands out memory from a block that belongs to one thread. Nothing is freed until the call ends.
class ScratchSpace {
 public:
  /// A launch copies an unused ScratchSpace for each thread. One that is in use must not be copied.
  constexpr explicit ScratchSpace(BytePool* pool) : pool_(pool) {}

  /// Returns an array that is not initialised.
  template <class T>
  WEFT_PORTABLE std::span<T> allocate(std::size_t count) {
    static_assert(std::is_trivially_copy_constructible_v<T> && alignof(T) <= kAlignment);
    const std::size_t bytes = (count * sizeof(T) + kAlignment - 1) / kAlignment * kAlignment;
    if (bytes > static_cast<std::size_t>(end_ - next_)) take_block(bytes);
    T* const values = reinterpret_cast<T*>(next_);
    next_ += bytes;
    return {values, count};
  }

  /// Returns an array of `count` copies of `value`.
  template <class T>
  WEFT_PORTABLE std::span<T> filled(std::size_t count, const T value) {
    const std::span<T> values = allocate<T>(count);
    for (T& each : values) each = value;
    return values;
  }

  /// Makes all the memory of the current block available again. The executor calls it before each
  /// call of the stage.
  WEFT_PORTABLE void reset() { next_ = begin_; }

 private:
  static constexpr std::size_t kAlignment = 8;
  static constexpr std::size_t kFirstBlock = 512;

  /// A block has room to spare, so that a small array after a large one does not take another.
  [[gnu::noinline]] WEFT_PORTABLE void take_block(std::size_t min_bytes) {
    const std::size_t size =
        std::max({min_bytes, static_cast<std::size_t>(end_ - begin_), +kFirstBlock});
    const std::size_t bytes = BytePool::aligned(size + size / 2);
    const std::size_t offset = pool_->claim(bytes);
    next_ = begin_ = pool_->data + offset;
    end_ = begin_ + bytes;
  }

  BytePool* pool_;
  std::byte* begin_ = nullptr;
  std::byte* next_ = nullptr;
  std::byte* end_ = nullptr;
};

/// A vector in a ScratchSpace. Its memory lasts until the stage's call ends, so a function may
/// return a span of a local ScratchVector. If the vector grows, an older span sees its old values.
template <class T>
class ScratchVector {
 public:
  WEFT_PORTABLE explicit ScratchVector(ScratchSpace& space, std::size_t capacity = 0)
      : space_(space), room_(capacity > 0 ? space.allocate<T>(capacity) : std::span<T>()) {}
  ScratchVector(const ScratchVector&) = delete;
  ScratchVector& operator=(const ScratchVector&) = delete;

  constexpr std::span<T> span() const { return {room_.data(), size_}; }
  constexpr T* data() const { return room_.data(); }
  constexpr T* begin() const { return data(); }
  constexpr T* end() const { return data() + size_; }
  constexpr std::size_t size() const { return size_; }
  constexpr bool empty() const { return size_ == 0; }
  constexpr T& operator[](std::size_t i) const { return span()[i]; }
  constexpr T& front() const { return span().front(); }
  constexpr T& back() const { return span().back(); }

  WEFT_PORTABLE T& push_back(const T value) {
    if (size_ == room_.size()) grow();
    return room_[size_++] = value;
  }

  WEFT_PORTABLE void append(std::span<const T> values) {
    for (const T& value : values) push_back(value);
  }

  constexpr void pop_back() { --size_; }
  constexpr void clear() { size_ = 0; }

  /// Keeps only the first `size` values. There must be at least that many.
  constexpr void truncate(std::size_t size) { size_ = size; }

  template <class Predicate>
  WEFT_PORTABLE void erase_if(Predicate holds) {
    size_ -= ranges::remove_if(span(), holds).size();
  }

 private:
  [[gnu::noinline]] WEFT_PORTABLE void grow() {
    const std::span<T> larger = space_.allocate<T>(std::max<std::size_t>(2 * size_, 8));
    if (size_ > 0) std::memcpy(static_cast<void*>(larger.data()), data(), size_ * sizeof(T));
    room_ = larger;
  }

  ScratchSpace& space_;
  std::span<T> room_;
  std::size_t size_ = 0;
};

/// Owns a ScratchSpace in the host's memory.
class HostScratch {
 public:
  /// Returns the space, empty. All memory that was allocated from it becomes invalid.
  ScratchSpace& cleared() {
    pool_.free_old_blocks();
    space_.reset();
    return space_;
  }

 private:
  HostPool pool_{HostPool::Offsets::transient};
  ScratchSpace space_{&pool_};
};

}  // namespace weft

template <class T>
inline constexpr bool std::ranges::enable_borrowed_range<weft::ScratchVector<T>> = true;

// Helpers for code that is compiled for both the CPU and the GPU. Most such code need only be
// constexpr. However, nvcc silently drops any path of a constexpr function that calls a host
// function or a compiler builtin, as the functions of <bit> do. tests/cuda/device_code.py looks for
// such paths.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>

// Marks a shared function that cannot be constexpr.
#ifdef __CUDACC__
#define WEFT_PORTABLE __host__ __device__
#else
#define WEFT_PORTABLE
#endif

namespace weft {

WEFT_PORTABLE inline int count_ones(std::uint64_t bits) {
#ifdef __CUDA_ARCH__
  return __popcll(bits);
#else
  return std::popcount(bits);
#endif
}

/// The number of bits that the value needs: 0 for 0, and 64 if its top bit is set.
WEFT_PORTABLE inline int significant_bits(std::uint64_t value) {
#ifdef __CUDA_ARCH__
  return 64 - __clzll(static_cast<long long>(value));
#else
  return 64 - std::countl_zero(value);
#endif
}

/// Binary search: returns the first index in [begin, end) for which `holds` is true, or `end` if
/// there is none. `holds` must be false up to some index and true from there on. The standard
/// library's binary searches call a builtin, so device code cannot use them.
template <class Index, class Predicate>
constexpr Index first_where(Index begin, Index end, Predicate holds) {
  while (begin < end) {
    const Index middle = begin + (end - begin) / 2;
    if (holds(middle)) {
      end = middle;
    } else {
      begin = middle + 1;
    }
  }
  return end;
}

/// Sorts `items`. On a GPU this is a heap sort, which needs no stack.
template <class T, class Less>
constexpr void sort_in_place(std::span<T> items, Less less) {
#ifdef __CUDA_ARCH__
  std::partial_sort(items.begin(), items.end(), items.end(), less);
#else
  std::sort(items.begin(), items.end(), less);
#endif
}

}  // namespace weft

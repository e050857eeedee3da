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

/// The index of the lowest set bit. The value must not be 0.
WEFT_PORTABLE inline int trailing_zeros(std::uint64_t value) {
#ifdef __CUDA_ARCH__
  return __ffsll(static_cast<long long>(value)) - 1;
#else
  return __builtin_ctzll(value);
#endif
}

WEFT_PORTABLE inline std::uint64_t reverse_bytes(std::uint64_t value) {
#ifdef __CUDA_ARCH__
  const auto reversed = [](std::uint64_t half) { return __byte_perm(half, 0, 0x0123); };
  return std::uint64_t{reversed(value)} << 32 | reversed(value >> 32);
#else
  return __builtin_bswap64(value);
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

}  // namespace weft

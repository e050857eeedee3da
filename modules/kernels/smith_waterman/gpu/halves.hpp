// Two 16-bit scores in one register. Each is kept from 0x0400 to 0x7BFF, which has two benefits. A
// plain 32-bit sum never carries from one score into the other, so sums can run in the GPU's
// multiplier pipeline. And the scores are ordered like the half-precision numbers with the same
// bits, which gives a cheap maximum on cards without DPX instructions.
#pragma once

#include <cuda_fp16.h>

#include <cstdint>

#include <weft/cuda/launch.hpp>

namespace weft::sw::gpu {

using Halves = std::uint32_t;

constexpr Halves both(int value) { return static_cast<std::uint16_t>(value) * 0x1'0001U; }

/// The compute capability that this code runs as, such as 90.
WEFT_DEVICE int architecture() {
#if defined(__CUDA_ARCH__)
  return __CUDA_ARCH__ / 10;
#elif defined(WEFT_EMULATED_GPU)
  return emulator::machine().architecture;
#else
  return 0;
#endif
}

/// sm_110 accepts the DPX intrinsics, but nvcc makes several instructions of each.
WEFT_DEVICE bool has_dpx() { return architecture() >= 90 && architecture() != 110; }

/// The PRMT instruction: each hex digit of `selector` picks a byte of the two words for one byte of
/// the result. With 8 added, the digit picks that byte's sign, repeated in all 8 bits.
WEFT_DEVICE std::uint32_t permute(std::uint32_t low, std::uint32_t high, std::uint32_t selector) {
#ifdef WEFT_EMULATED_GPU
  return emulator::permute_bytes(low, high, selector);
#else
  std::uint32_t result;
  asm("prmt.b32 %0, %1, %2, %3;" : "=r"(result) : "r"(low), "r"(high), "r"(selector));
  return result;
#endif
}

template <class To, class From>
WEFT_DEVICE To same_bits(From from) {
  To to;
  memcpy(static_cast<void*>(&to), &from, sizeof to);
  return to;
}

/// Returns the maximum in each half. A half of `a` that has overflowed into a NaN loses to `b`.
WEFT_DEVICE Halves max_as_floats(Halves a, Halves b) {
  const auto x = same_bits<__half2>(a);
  const auto y = same_bits<__half2>(b);
  if (architecture() >= 80) return same_bits<Halves>(__hmax2(x, y));
  const Halves greater = __hgt2_mask(x, y);
  return (a & greater) | (b & ~greater);
}

WEFT_DEVICE Halves max2(Halves a, Halves b) {
  return has_dpx() ? __vmaxs2(a, b) : max_as_floats(a, b);
}

WEFT_DEVICE Halves max3(Halves a, Halves b, Halves c) {
  return has_dpx() ? __vimax3_s16x2(a, b, c) : max_as_floats(a, max_as_floats(b, c));
}

/// A cost in both halves, in both signs, so that it can be either subtracted or added.
struct Cost {
  Halves positive;
  Halves negative;

  constexpr explicit Cost(int cost) : positive(both(cost)), negative(both(-cost)) {}
};

/// max(a - cost, b)
WEFT_DEVICE Halves sub_max(Halves a, Cost cost, Halves b) {
  return has_dpx() ? __viaddmax_s16x2(a, cost.negative, b) : max_as_floats(a - cost.positive, b);
}

}  // namespace weft::sw::gpu

// Stands in for the toolkit's header: sums and comparisons of pairs of half-precision numbers.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "emulator/intrinsics.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier): these are CUDA's names.
struct __half2 {
  unsigned bits;
};

namespace weft::emulator {

inline bool is_nan(std::int16_t half) { return (half & 0x7FFF) > 0x7C00; }

inline bool is_greater(std::int16_t a, std::int16_t b) {
  const auto rank = [](std::int16_t half) { return half < 0 ? -(half & 0x7FFF) : half; };
  return !is_nan(a) && !is_nan(b) && rank(a) > rank(b);
}

// A half's exponent and fraction, moved to their places in a float, give its value times 2^-112.
// These two conversions are for finite values, and are much quicker than those of _Float16.

inline float float_of_half(std::int16_t half) {
  const float magnitude = std::bit_cast<float>((half & 0x7FFF) << 13) * 0x1p112F;
  return half < 0 ? -magnitude : magnitude;
}

/// Rounds to the nearest half, and in a tie to the even one.
inline unsigned half_of_float(float value) {
  const auto bits = std::bit_cast<unsigned>(value * 0x1p-112F);
  const unsigned magnitude = bits & 0x7FFF'FFFF;
  return (bits >> 16 & 0x8000) | (magnitude + 0xFFF + (magnitude >> 13 & 1)) >> 13;
}

}  // namespace weft::emulator

inline __half2 __hadd2(__half2 a, __half2 b) {
  using namespace weft::emulator;
  const auto half = [](auto x, auto y) {
    return half_of_float(float_of_half(x) + float_of_half(y));
  };
  return {by_halves(half, a.bits, b.bits)};
}

/// Keeps each sum from 0 to 1.
inline __half2 __hadd2_sat(__half2 a, __half2 b) {
  const auto half = [](int sum) { return std::clamp(sum, 0, 0x3C00); };  // the bits of 1.0
  return {weft::emulator::by_halves(half, __hadd2(a, b).bits)};
}

inline unsigned __hgt2_mask(__half2 a, __half2 b) {
  using namespace weft::emulator;
  return by_halves([](auto x, auto y) { return is_greater(x, y) ? -1 : 0; }, a.bits, b.bits);
}

inline __half2 __hmax2(__half2 a, __half2 b) {
  using namespace weft::emulator;
  const auto half = [](auto x, auto y) { return is_greater(x, y) || is_nan(y) ? x : y; };
  return {by_halves(half, a.bits, b.bits)};
}
// NOLINTEND(bugprone-reserved-identifier)

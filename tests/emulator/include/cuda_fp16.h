// Stands in for the toolkit's header: comparisons of pairs of half-precision numbers.
#pragma once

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

}  // namespace weft::emulator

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

// What device code sees. Grids and blocks have one dimension, and shared memory is dynamic.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

#include "emulator/block.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier): these are CUDA's names.
#define __host__
#define __device__
#define __global__
#define __forceinline__ inline

struct dim3 {
  unsigned x;
  dim3(unsigned size = 1) : x(size) {}
};

#define threadIdx (dim3(::weft::emulator::place().thread))
#define blockIdx (dim3(::weft::emulator::place().block))

inline void __syncthreads() { weft::emulator::meet_block(); }
inline void __syncwarp(unsigned lanes = ~0U) { weft::emulator::meet_warp(lanes, 0, true); }

inline unsigned __ballot_sync(unsigned lanes, int predicate) {
  const weft::emulator::Offers offers =
      weft::emulator::meet_warp(lanes, predicate != 0 ? 1 : 0, false);
  unsigned result = 0;
  for (unsigned lane = 0; lane < offers.size(); ++lane)
    result |= (offers[lane] == 1 ? 1U : 0U) << lane;
  return result;
}

namespace weft::emulator {

/// `source` gives a lane's place in its group of `width` from its own; outside, it keeps its value.
template <class T, class Source>
T shuffle(unsigned lanes, T value, int width, Source source) {
  static_assert(sizeof(T) <= sizeof(std::uint64_t));
  std::uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof value);
  const Offers offers = meet_warp(lanes, bits, false);
  const auto lane = static_cast<int>(place().thread % kWarpLanes);
  const int from = source(lane % width);
  if (from >= 0 && from < width)
    std::memcpy(&value, &offers[lane - lane % width + from], sizeof value);
  return value;
}

/// Applies `half` to each of the two signed halves of the words. Sums wrap, as on a GPU.
template <class Half, class... Words>
unsigned by_halves(Half half, Words... words) {
  const auto at = [&](int shift) {
    return unsigned{static_cast<std::uint16_t>(half(static_cast<std::int16_t>(words >> shift)...))}
           << shift;
  };
  return at(0) | at(16);
}

}  // namespace weft::emulator

template <class T>
T __shfl_sync(unsigned lanes, T value, int source, int width = 32) {
  return weft::emulator::shuffle(lanes, value, width,
                                 [=](int /*own*/) { return source & (width - 1); });
}
template <class T>
T __shfl_up_sync(unsigned lanes, T value, unsigned by, int width = 32) {
  return weft::emulator::shuffle(lanes, value, width,
                                 [=](int own) { return own - static_cast<int>(by); });
}
template <class T>
T __shfl_down_sync(unsigned lanes, T value, unsigned by, int width = 32) {
  return weft::emulator::shuffle(lanes, value, width,
                                 [=](int own) { return own + static_cast<int>(by); });
}

template <class T>
T atomicAdd(T* address, std::type_identity_t<T> value) {
  return __atomic_fetch_add(address, value, __ATOMIC_RELAXED);
}

inline int __popc(unsigned bits) { return std::popcount(bits); }

inline unsigned __viaddmax_s16x2(unsigned a, unsigned b, unsigned c) {
  const auto half = [](std::int16_t x, std::int16_t y, std::int16_t z) {
    return std::max(static_cast<std::int16_t>(x + y), z);
  };
  return weft::emulator::by_halves(half, a, b, c);
}
inline unsigned __vimax3_s16x2(unsigned a, unsigned b, unsigned c) {
  return weft::emulator::by_halves([](auto... x) { return std::max({x...}); }, a, b, c);
}
inline unsigned __viaddmax_s16x2_relu(unsigned a, unsigned b, unsigned c) {
  return __vimax3_s16x2(__viaddmax_s16x2(a, b, c), 0, 0);
}
// NOLINTEND(bugprone-reserved-identifier)

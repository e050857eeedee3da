// What device code sees. Grids and blocks have one dimension, and shared memory is dynamic.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

#include "emulator/block.hpp"
#include "emulator/machine.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier): these are CUDA's names.
#define __host__
#define __device__
#define __global__
#define __forceinline__ inline
#define __grid_constant__
#define __launch_bounds__(...)

struct dim3 {
  unsigned x;
  dim3(unsigned size = 1) : x(size) {}
};

#define threadIdx (dim3(::weft::emulator::place().thread))
#define blockDim (dim3(::weft::emulator::place().threads))
#define blockIdx (dim3(::weft::emulator::place().block))
#define gridDim (dim3(::weft::emulator::place().blocks))

inline void __syncthreads() { weft::emulator::meet_block(); }
inline int __syncthreads_count(int predicate) {
  return static_cast<int>(weft::emulator::meet_block(predicate != 0));
}
inline void __syncwarp(unsigned lanes = ~0U) { weft::emulator::meet_warp(lanes, 0, 0, true); }

inline unsigned __ballot_sync(unsigned lanes, int predicate) {
  return weft::emulator::meet_warp(lanes, predicate, 0, false).votes;
}

namespace weft::emulator {

/// `source` gives a lane's place in its group of `width` from its own; outside, it keeps its value.
template <class T, class Source>
T shuffle(unsigned lanes, T value, int width, Source source) {
  static_assert(sizeof(T) <= sizeof(std::uint64_t));
  const auto lane = static_cast<int>(place().thread % kWarpLanes);
  const int own = lane & (width - 1);
  const int from = source(own);
  std::uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof value);
  bits = meet_warp(lanes, bits, from >= 0 && from < width ? lane - own + from : lane, false).offer;
  std::memcpy(&value, &bits, sizeof value);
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

/// What PTX's `prmt` gives: each digit of the selector names a byte, or with 8 added, its sign.
inline unsigned permute_bytes(unsigned low, unsigned high, unsigned selector) {
  unsigned result = 0;
  for (int place = 0; place < 32; place += 8, selector >>= 4) {
    const unsigned byte = ((selector & 4) != 0 ? high : low) >> (selector & 3) * 8 & 0xFF;
    result |= ((selector & 8) != 0 ? (byte >> 7) * 0xFF : byte) << place;
  }
  return result;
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
T __shfl_xor_sync(unsigned lanes, T value, int bits, int width = 32) {
  return weft::emulator::shuffle(lanes, value, width, [=](int own) { return own ^ bits; });
}

template <class T>
T atomicAdd(T* address, std::type_identity_t<T> value) {
  return __atomic_fetch_add(address, value, __ATOMIC_RELAXED);
}

/// No other fiber runs between the load and the store.
template <class T>
T atomicMax(T* address, std::type_identity_t<T> value) {
  const T old = __atomic_load_n(address, __ATOMIC_RELAXED);
  __atomic_store_n(address, std::max(old, value), __ATOMIC_RELAXED);
  return old;
}

inline int __popc(unsigned bits) { return std::popcount(bits); }

inline unsigned __vmaxs2(unsigned a, unsigned b) {
  return weft::emulator::by_halves([](auto x, auto y) { return std::max(x, y); }, a, b);
}
inline unsigned __viaddmax_s16x2(unsigned a, unsigned b, unsigned c) {
  const auto half = [](std::int16_t x, std::int16_t y, std::int16_t z) {
    return std::max(static_cast<std::int16_t>(x + y), z);
  };
  return weft::emulator::by_halves(half, a, b, c);
}
inline unsigned __vimax3_s16x2(unsigned a, unsigned b, unsigned c) {
  const auto half = [](auto x, auto y, auto z) { return std::max(std::max(x, y), z); };
  return weft::emulator::by_halves(half, a, b, weft::emulator::machine().faulty_dpx ? b : c);
}
// NOLINTEND(bugprone-reserved-identifier)

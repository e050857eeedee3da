// Runs one block of a grid, with a fiber for each of its threads.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>

namespace weft::emulator {

inline constexpr unsigned kWarpLanes = 32;
inline constexpr unsigned kMostThreads = 1024;

/// What fresh memory holds, and what a shuffle gets from a lane that takes no part.
inline constexpr unsigned char kPoison = 0xCD;

struct Place {
  unsigned block = 0;
  unsigned thread = 0;
};

/// False if its threads came to wait for each other at different places. One block runs at a time.
bool run_block(unsigned number, unsigned threads, std::size_t shared_bytes,
               const std::function<void()>& thread);

// The rest is for the running thread.

Place place();
std::byte* shared_memory();

/// Waits for all the block's threads that have not ended.
void meet_block();

/// Waits for those lanes of the warp, and returns what each offered.
using Offers = std::array<std::uint64_t, kWarpLanes>;
Offers meet_warp(std::uint32_t lanes, std::uint64_t offer, bool orders_memory);

}  // namespace weft::emulator

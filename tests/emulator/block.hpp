// Runs one block of a grid, with a fiber for each of its threads.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>

namespace weft::emulator {

inline constexpr unsigned kWarpLanes = 32;
inline constexpr unsigned kMaxThreads = 1024;

/// What fresh memory holds, and what a shuffle gets from a lane that takes no part.
inline constexpr unsigned char kPoison = 0xCD;

struct Place {
  unsigned block = 0;
  unsigned blocks = 1;
  unsigned thread = 0;
  unsigned threads = 1;
};

/// Starts the block's threads in the given order. Returns false if they came to wait for each other
/// at different places. One block runs at a time.
bool run_block(Place where, std::span<const unsigned> order, std::size_t shared_bytes,
               const std::function<void()>& thread);

// The rest is for the running thread.

Place place();
std::byte* shared_memory();

/// Ends the thread, as the PTX instruction `exit` does.
[[noreturn]] void exit_thread();

/// Waits for all the block's threads that have not ended. Returns the number that voted true.
unsigned meet_block(bool vote = false);

struct Answer {
  std::uint64_t offer;  ///< of the lane that was asked for
  std::uint32_t votes;  ///< the lanes that offered anything but 0
};

/// Waits for those lanes of the warp.
Answer meet_warp(std::uint32_t lanes, std::uint64_t offer, unsigned source, bool orders_memory);

}  // namespace weft::emulator

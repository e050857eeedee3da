// What the host and a GPU tell each other about a step, which is one firing of one module. A launch
// runs one step, or several that are joined by fused links.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include <weft/pipeline/gpu_queue.hpp>
#include <weft/pipeline/pool.hpp>

namespace weft::cuda {

/// A module's schedule, as the threads of one block follow it.
struct BlockSchedule {
  bool binned = false;     ///< items are taken in the order of their sizes, the largest first
  bool dynamic = false;    ///< a thread that is done takes the next item from a shared counter
  float refill_below = 1;  ///< a warp's idle lanes get new items when less than this share is busy
};

namespace detail {

inline constexpr std::size_t kMaxStepInputs = 4;
inline constexpr std::size_t kMaxStepChannels = 8;

/// Why a block gave up, apart from a full pool. The host sees the maximum over all threads.
enum StepFault : unsigned { kNoFault, kTooManyOutputs, kStageFailed, kTooSlow, kOutOfOrder };

/// What the blocks of a step update, and the host then reads.
struct StepTotals {
  BytePool scratch;  ///< the steps of a launch all use that of the first
  std::array<unsigned long long, kMaxStepChannels> emitted{};
  unsigned long long useful_lane_steps = 0;
  unsigned long long total_lane_steps = 0;
  unsigned long long nanoseconds = 0;  ///< summed over the blocks
  unsigned fault = kNoFault;
};

/// The same for all the steps that the host waits for at once.
struct Totals {
  static constexpr std::size_t kMaxSteps = 40;

  BytePool queues;                     ///< holds the items of all their tiles
  unsigned long long blocks_done = 0;  ///< those of all launches that ran to their end
  std::array<StepTotals, kMaxSteps> steps;
};

struct LaunchSetup {
  Totals* totals;
  BytePool* scratch;
  std::uint64_t earlier_blocks;   ///< the launch does nothing unless this many blocks are done
  std::uint64_t max_nanoseconds;  ///< for one block, or 0 if there is no limit
};

struct StepSetup {
  std::array<std::span<const Tile>, kMaxStepInputs> inputs;
  Tile* outputs;  ///< for each channel, a tile for each block
  StepTotals* totals;
  std::uint32_t input_count;
  std::uint32_t expected_parents;  ///< see PerParent
  bool fused;                      ///< each block takes the tile that it has just written
  bool whole_families;             ///< no family may be divided between two blocks
  BlockSchedule schedule;
};

}  // namespace detail
}  // namespace weft::cuda

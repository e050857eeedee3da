// Groups of GPU threads. A team is the threads that work on one item: one thread, part of a warp, a
// warp, or a block. A crew is the threads that run in lockstep and take shares of a batch together:
// a warp, which holds one or more SubWarp teams, or a block, which is one WholeBlock team. Every
// thread of a crew must make each call here.
#pragma once

#include <cstdint>

#include <weft/cuda/launch.hpp>

namespace weft::cuda {

struct SubWarp {
  unsigned width = kWarpLanes;  ///< a power of two

  WEFT_DEVICE unsigned size() const { return width; }
  WEFT_DEVICE unsigned lane() const { return threadIdx.x & (width - 1); }
  WEFT_DEVICE std::size_t number() const { return thread_in_grid() / width; }
  WEFT_DEVICE unsigned place_in_crew() const { return threadIdx.x % kWarpLanes / width; }
  WEFT_DEVICE unsigned teams_in_crew() const { return kWarpLanes / width; }
  WEFT_DEVICE static unsigned crew_size() { return kWarpLanes; }

  /// Returns the `value` of the team's previous lane. The first lane keeps its own.
  template <class T>
  WEFT_DEVICE T shift(T value) const {
    return __shfl_up_sync(kWholeWarp, value, 1, static_cast<int>(width));
  }

  WEFT_DEVICE std::int64_t max(std::int64_t value) const {
    for (int distance = 1; distance < static_cast<int>(width); distance *= 2) {
      value = std::max(value, __shfl_xor_sync(kWholeWarp, value, distance));
    }
    return value;
  }
  WEFT_DEVICE static std::int64_t crew_max(std::int64_t value) { return SubWarp{}.max(value); }

  /// A barrier: whatever the crew wrote before it, all its threads can read after it.
  WEFT_DEVICE static void sync() { __syncwarp(); }
};

class WholeBlock {
 public:
  /// The team reserves this many bytes at the start of the block's shared memory.
  static constexpr std::size_t kSharedBytes = 2 * kMaxThreads / kWarpLanes * sizeof(std::int64_t);

  WEFT_DEVICE static unsigned size() { return blockDim.x; }
  WEFT_DEVICE static unsigned lane() { return threadIdx.x; }
  WEFT_DEVICE static std::size_t number() { return blockIdx.x; }
  WEFT_DEVICE static unsigned place_in_crew() { return 0; }
  WEFT_DEVICE static unsigned teams_in_crew() { return 1; }
  WEFT_DEVICE static unsigned crew_size() { return blockDim.x; }

  WEFT_DEVICE std::int64_t shift(std::int64_t value) {
    const std::int64_t* const last_lanes = publish(value);
    value = SubWarp{}.shift(value);
    return lane() % kWarpLanes == 0 && lane() > 0 ? last_lanes[lane() / kWarpLanes - 1] : value;
  }

  WEFT_DEVICE std::int64_t max(std::int64_t value) {
    const std::int64_t* const maxima = publish(SubWarp{}.max(value));
    for (unsigned warp = 0; warp < size() / kWarpLanes; ++warp)
      value = std::max(value, maxima[warp]);
    return value;
  }
  WEFT_DEVICE std::int64_t crew_max(std::int64_t value) { return max(value); }

  WEFT_DEVICE static void sync() { __syncthreads(); }

 private:
  /// Returns an array of the `value` of each warp's last lane. Alternating between two arrays makes
  /// one barrier enough.
  WEFT_DEVICE const std::int64_t* publish(std::int64_t value) {
    turn_ ^= 1;
    std::int64_t* const values = shared_memory<std::int64_t>() + turn_ * kMaxThreads / kWarpLanes;
    if (lane() % kWarpLanes == kWarpLanes - 1) values[lane() / kWarpLanes] = value;
    sync();
    return values;
  }

  unsigned turn_ = 0;
};

}  // namespace weft::cuda

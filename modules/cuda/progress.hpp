#pragma once

#include <cstdint>

#include <weft/core/counters.hpp>
#include <weft/cuda/stream.hpp>

namespace weft::cuda {

/// Counters that all crews of a launch update. Their types are those that CUDA's atomics take.
struct Progress {
  unsigned shares_taken;
  unsigned long long useful_lane_steps;
  unsigned long long total_lane_steps;
};

/// The counters of a kernel that may still be running. It must be destroyed before its stream is.
struct PendingCounters {
  std::uint64_t items;
  Download<Progress> progress;

  /// Waits for the kernel.
  Counters get() const {
    const Progress done = progress.values().front();
    return {items, done.useful_lane_steps, done.total_lane_steps};
  }
};

}  // namespace weft::cuda

#pragma once

#include <cstdint>

namespace weft {

/// How much work a kernel did, and how full its SIMD lanes were. A lane step is one unit of the
/// kernel's work in one lane, such as one cell of a matrix.
struct Counters {
  std::uint64_t items = 0;
  std::uint64_t useful_lane_steps = 0;
  std::uint64_t total_lane_steps = 0;

  /// The fraction of lane steps that did useful work, or 0 if there were no steps.
  double occupancy() const {
    if (total_lane_steps == 0) return 0;
    return static_cast<double>(useful_lane_steps) / static_cast<double>(total_lane_steps);
  }

  Counters& operator+=(const Counters& other) {
    items += other.items;
    useful_lane_steps += other.useful_lane_steps;
    total_lane_steps += other.total_lane_steps;
    return *this;
  }
};

/// What the host asked of a GPU.
struct GpuTraffic {
  std::uint64_t launches = 0;     ///< of kernels, with those that CUB launches
  std::uint64_t waits = 0;        ///< the times that a thread blocked until the GPU was done
  std::uint64_t allocations = 0;  ///< from CUDA, of device memory or of pinned memory
  std::uint64_t bytes_to_device = 0;
  std::uint64_t bytes_to_host = 0;
  double device_seconds =
      0;  ///< the mean time of a block, summed over the steps of portable stages

  GpuTraffic& operator+=(const GpuTraffic& other) {
    launches += other.launches;
    waits += other.waits;
    allocations += other.allocations;
    bytes_to_device += other.bytes_to_device;
    bytes_to_host += other.bytes_to_host;
    device_seconds += other.device_seconds;
    return *this;
  }
};

}  // namespace weft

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

}  // namespace weft

#pragma once

#include <cstdint>

namespace weft {

/// What a kernel did. A lane step is the kernel's unit of work, such as one cell of a matrix.
struct Counters {
  std::uint64_t items = 0;
  std::uint64_t useful_lane_steps = 0;
  std::uint64_t total_lane_steps = 0;

  /// The share of lane steps that served an item; 0 if no vector ran.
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

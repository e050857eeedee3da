#pragma once

#include <array>
#include <optional>
#include <variant>

#include <weft/strategies/schedule.hpp>

namespace weft {

/// The hardware speeds from which the machine model (model.hpp) predicts run times.
struct Machine {
  struct Gpu {
    double operations_per_second;  ///< over all its lanes
    double bytes_per_second;       ///< across the bus
    double launch_seconds;
  };

  /// What one core pays to read from a working set of some size.
  struct Memory {
    double byte_seconds = 0;    ///< for each byte that is read in order
    double gather_seconds = 0;  ///< for each lane of a gather from random addresses
  };

  /// Sizes in bytes that on most CPUs lie in the L1, L2 and L3 caches, and beyond them. Speeds are
  /// measured at these sizes, since a virtual machine may get less of a cache than it reports.
  static constexpr std::array<std::size_t, 4> kWorkingSets{1 << 14, 1 << 18, 1 << 22, 1 << 26};

  double vectors_per_second = 0;  ///< simple vector instructions, on one core
  std::array<Memory, kWorkingSets.size()> memory{};
  /// To bin one item, under each alternate of Binning.
  std::array<double, std::variant_size_v<Binning>> binning_seconds{};
  double balancing_seconds = 0;  ///< to balance one item
  double firing_seconds = 0;     ///< the fixed cost of planning a batch
  double launch_seconds = 0;     ///< to hand tasks to the other threads, and to wait for them
  std::optional<Gpu> gpu;

  /// Measures the CPU, in some tens of milliseconds.
  static Machine calibrate();

  /// Interpolates `memory` for a working set of any size.
  Memory memory_for(double bytes) const;
};

}  // namespace weft

#pragma once

#include <optional>

namespace weft {

/// The hardware speeds from which the machine model (model.hpp) predicts run times.
struct Machine {
  struct Gpu {
    double operations_per_second;  ///< over all its lanes
    double bytes_per_second;       ///< across the bus
    double launch_seconds;
  };

  double vectors_per_second = 0;  ///< simple vector instructions, on one core
  double bytes_per_second = 0;    ///< of one core, beyond its own cache
  double binning_seconds = 0;     ///< to bin one item
  double firing_seconds = 0;      ///< the fixed cost of planning a batch
  double launch_seconds = 0;      ///< to hand tasks to the other threads, and to wait for them
  std::optional<Gpu> gpu;

  /// Measures the CPU, in some tens of milliseconds.
  static Machine calibrate();
};

}  // namespace weft

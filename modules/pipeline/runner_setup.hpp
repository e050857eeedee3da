#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <weft/core/design.hpp>
#include <weft/core/gpu_back_end.hpp>
#include <weft/pipeline/design_selector.hpp>
#include <weft/strategies/schedule.hpp>

namespace weft {

/// The devices that the user wants a job to run on.
struct DeviceRequest {
  /// With nullopt, the design's `device` settings decide. If it has none, the job starts on the
  /// CPU, and GPUs join in once it has proved to be long.
  std::optional<Device> device;
  std::vector<int> gpus;              ///< the numbers of the GPUs to use, or empty for all
  std::optional<std::size_t> memory;  ///< the maximum bytes to allocate on each GPU

  /// How long a job must be for GPUs to join in. A GPU takes about a second to start.
  double gpu_after_seconds = 2;
};

/// What a Runner needs to know. Only `design` is required.
struct RunnerSetup {
  Design design;                  ///< the design to start with
  DesignSelector::Rivals rivals;  ///< other designs to try on the CPU during a long job

  std::size_t cpu_batch = 1 << 12;  ///< the maximum items that a graph takes at once on the CPU
  std::size_t max_batch = 1 << 16;  ///< the maximum items in a batch while a GPU is in use
  double min_seconds = 0;           ///< a lower bound on the job's time on the CPU, if one is known
  std::function<std::optional<double>()> progress;  ///< the share of the input read, if known

  DeviceRequest devices;
  GpuBackEnd gpus;

  /// Returns the design for GPUs, which is otherwise `design`. It is not used if GPUs take part
  /// only because `design` asks for them. It may be called on a background thread.
  std::function<Design()> gpu_design;

  /// Throws unless the GPU computes the right answers under this design. A GPU that fails the
  /// check is not used. It may be called on a background thread.
  std::function<void(const Design&, const OpenGpu&)> check_gpu;

  /// Is told of each GPU that is given up. It is called where batches are written.
  std::function<void(const std::string&)> warn;
};

}  // namespace weft

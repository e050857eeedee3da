#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <weft/core/design.hpp>
#include <weft/core/gpu_back_end.hpp>
#include <weft/pipeline/design_selector.hpp>
#include <weft/strategies/schedule.hpp>

namespace weft {

/// The devices that the user wants a job to run on. A job that asks for GPUs starts when the first
/// of them is ready, and each of the others joins in when it is.
struct DeviceRequest {
  /// With nullopt, the design's `device` settings decide. If it has none, the job starts on the
  /// CPU, and GPUs join in once it has proved to be long.
  std::optional<Device> device;
  std::vector<int> gpus;              ///< the numbers of the GPUs to use, or empty for all
  std::optional<std::size_t> memory;  ///< the maximum bytes to allocate on each GPU

  /// How long a job must be for GPUs to join in. A GPU takes about a second to start. With 0, the
  /// job starts only when all its GPUs are ready, whichever device it asks for.
  double gpu_after_seconds = 2;
};

/// How many of a GPU's items `Worker::run_checked` runs on the CPU too.
struct SpotCheck {
  std::size_t one_in = 2048;
  std::size_t min_items = 1;  ///< of each slice; 0 suits items that take the CPU very long
};

/// What a Runner needs to know. Only `design` is required.
struct RunnerSetup {
  Design design;                  ///< the design to start with
  DesignSelector::Rivals rivals;  ///< other designs to try on the CPU during a long job

  std::size_t cpu_batch = 1 << 12;  ///< the maximum items that a graph takes at once on the CPU
  std::size_t max_batch = 1 << 16;  ///< the maximum items in a batch while a GPU is in use

  /// Whether a GPU should get batches of `max_batch` items, several at once. Otherwise batches are
  /// only as large as the GPU's fixed costs require, which suits items that take long.
  bool fills_gpus = false;

  double min_seconds = 0;  ///< a lower bound on the job's time on the CPU, if one is known
  std::function<std::optional<double>()> progress;  ///< the share of the input read, if known

  DeviceRequest devices;
  GpuBackEnd gpus;  ///< its functions may be called on threads that outlive the runner
  SpotCheck spot_check;

  /// Returns the design for GPUs, which is otherwise `design`. It is not used if GPUs take part
  /// only because `design` asks for them. It is called on a background thread.
  std::function<Design()> gpu_design;

  /// Throws unless the GPU computes the right answers under this design. A GPU that fails the
  /// check is not used. It is called on background threads, for several GPUs at once.
  std::function<void(const Design&, const OpenGpu&)> check_gpu;

  /// Keeps alive all that `gpu_design`, `check_gpu` and the making of a graph refer to. If it is
  /// null, the runner's destructor waits for any such call that an opening GPU has begun.
  std::shared_ptr<const void> owner;

  /// Is told of each GPU that is given up. It is called where batches are written.
  std::function<void(const std::string&)> warn;
};

}  // namespace weft

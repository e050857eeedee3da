#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include <weft/strategies/schedule.hpp>

#include "align/mapping/gpu_back_end.hpp"

namespace gpualign {

/// Where the user wants a job to run.
struct DeviceRequest {
  std::optional<weft::Device> device;  ///< nothing stands for `auto`
  std::vector<int> gpus;               ///< their numbers; all, if it is empty
  std::optional<std::size_t> memory;   ///< on each

  /// Under `auto`, a job that is shorter than this stays on the CPU. A GPU takes a second to start.
  double gpu_after_seconds = 2;

  GpuBackEnd back_end;
};

}  // namespace gpualign

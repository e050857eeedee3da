#pragma once

#include <weft/core/gpu_back_end.hpp>

namespace weft::cuda {

/// The machine's NVIDIA GPUs, for a weft::Runner.
GpuBackEnd back_end();

}  // namespace weft::cuda

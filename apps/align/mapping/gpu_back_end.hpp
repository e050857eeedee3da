// All that the rest of the aligner knows of GPUs. Including it links no CUDA code.
#pragma once

#include <functional>

#include <weft/core/gpu_back_end.hpp>
#include <weft/core/registry.hpp>
#include <weft/select/machine.hpp>

namespace gpualign {

/// A default-constructed one has no GPUs.
struct GpuSupport : weft::GpuBackEnd {
  /// Adds the GPU form of each of the aligner's kernels that is in the registry.
  std::function<void(weft::Registry&)> add_forms = [](weft::Registry&) {};
  /// Times a kernel launch and a transfer on the first GPU.
  std::function<weft::Machine::Gpu()> calibrate;
};

/// The library gpualign_gpu defines this. Tests may link the emulator's in its place.
GpuSupport linked_gpus();

}  // namespace gpualign

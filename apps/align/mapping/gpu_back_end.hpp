// All that the rest of the aligner knows of GPUs. It links no CUDA code.
#pragma once

#include <any>
#include <cstddef>
#include <functional>
#include <optional>
#include <string>

#include <weft/core/registry.hpp>
#include <weft/select/machine.hpp>

namespace gpualign {

/// A GPU that is open, for as long as this value or one of its streams lives.
struct Card {
  std::string name;
  std::function<std::any()> new_stream;  ///< for a graph
};

/// The default one has no GPUs.
struct GpuBackEnd {
  bool built = false;
  std::function<int()> count = [] { return 0; };
  std::function<Card(int number, std::optional<std::size_t> memory)> open;
  /// Of all the library's and the aligner's kernels that the registry has.
  std::function<void(weft::Registry&)> add_forms = [](weft::Registry&) {};
  /// Times a launch and a transfer on the first GPU.
  std::function<weft::Machine::Gpu()> calibrate;
};

/// A program links gpualign_gpu for this. In the tests that may be the emulator's.
GpuBackEnd linked_gpus();

}  // namespace gpualign

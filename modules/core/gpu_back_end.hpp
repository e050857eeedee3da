// How code that links no CUDA finds and opens GPUs.
#pragma once

#include <any>
#include <cstddef>
#include <functional>
#include <optional>
#include <string>

#include <weft/core/error.hpp>

namespace weft {

/// A GPU, which stays open for as long as this value or one of its streams lives.
struct OpenGpu {
  std::string name;
  std::function<std::any()> new_stream;  ///< Returns a stream to pass to a Graph's constructor.
};

/// weft::cuda::back_end() returns the real one. A default-constructed one has no GPUs.
struct GpuBackEnd {
  std::function<int()> count = [] { return 0; };

  /// Opens a GPU, and limits the bytes that may be allocated on it. Empty in a build without CUDA.
  std::function<OpenGpu(int number, std::optional<std::size_t> max_bytes)> open;

  /// Throws a DeviceError that gives the reason, unless there is a GPU.
  void expect_a_gpu() const {
    if (!open) throw DeviceError("there is no GPU to use: this program was built without CUDA");
    if (count() == 0) {
      throw DeviceError(
          "there is no GPU to use: no NVIDIA card was found, or its driver is missing or too old");
    }
  }
};

}  // namespace weft

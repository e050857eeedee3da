#include <weft/cuda/back_end.hpp>

#include <memory>

#include <weft/cuda/gpu.hpp>
#include <weft/cuda/stream.hpp>

namespace weft::cuda {

GpuBackEnd back_end() {
  const auto open = [](int number, std::optional<std::size_t> max_bytes) {
    const auto gpu = std::make_shared<Gpu>(number, max_bytes);
    return OpenGpu{gpu->name(), [gpu] { return std::make_shared<Stream>(gpu); }};
  };
  return {device_count, open};
}

}  // namespace weft::cuda

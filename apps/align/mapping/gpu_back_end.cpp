#include "align/mapping/gpu_back_end.hpp"

#include <weft/core/clock.hpp>
#include <weft/kernels/stock.hpp>

#include "align/batch/gpu_module.hpp"

namespace gpualign {
namespace {

Card open(int number, std::optional<std::size_t> memory) {
  const auto gpu = std::make_shared<weft::cuda::Gpu>(number, memory);
  return {gpu->name(), [gpu] { return std::make_shared<weft::cuda::Stream>(gpu); }};
}

void add_forms(weft::Registry& registry) {
  if (registry.contains("smith_waterman")) weft::add_stock_gpu_forms(registry);
  gpu::add_seed_forms(registry);
  gpu::add_ungapped_forms(registry);
  gpu::add_window_forms(registry);
  gpu::add_tile_forms(registry);
}

/// Its arithmetic is not timed: a multiprocessor is taken to have 64 integer lanes at 1.5 GHz.
weft::Machine::Gpu calibrate() {
  weft::cuda::Stream stream;
  const auto least_seconds = [&](std::size_t size) {
    const std::vector<char> bytes(size);
    return weft::least_seconds([&] {
      stream.upload(std::span(bytes));
      stream.wait();
      return size;
    });
  };
  constexpr std::size_t kTransfer = 16 << 20;
  return {stream.gpu().multiprocessors() * 64 * 1.5e9, kTransfer / least_seconds(kTransfer),
          least_seconds(1)};
}

}  // namespace

GpuBackEnd linked_gpus() { return {true, weft::cuda::device_count, open, add_forms, calibrate}; }

}  // namespace gpualign

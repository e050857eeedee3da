#include "align/gpu/back_end.hpp"

#include <weft/kernels/stock.hpp>

#include "align/gpu/module.hpp"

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
  gpu::add_search_forms(registry);
}

}  // namespace

GpuBackEnd linked_gpus() { return {true, weft::cuda::device_count, open, add_forms}; }

}  // namespace gpualign

#include <weft/pipeline/gpu_executor.hpp>

#include "align/batch/gpu_module.hpp"
#include "align/exhaustive/stages.hpp"

namespace gpualign::gpu {

void add_tile_forms(weft::Registry& registry) {
  cuda::add_gpu_stage<TileReference>(registry);
  cuda::add_gpu_stage<BestWindow>(registry);
  cuda::add_gpu_stage<FlankAlignment>(registry);
  cuda::add_gpu_stage<RateBest>(registry);
}

}  // namespace gpualign::gpu

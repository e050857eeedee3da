#include <weft/pipeline/gpu_executor.hpp>

#include "align/batch/gpu_module.hpp"
#include "align/seeding/enumeration_stage.hpp"
#include "align/seeding/lookup_stage.hpp"

namespace gpualign::gpu {

void add_seed_forms(weft::Registry& registry) {
  cuda::add_gpu_stage<LookUpSeeds>(registry);
  cuda::add_gpu_stage<EnumerateHits>(registry);
}

}  // namespace gpualign::gpu

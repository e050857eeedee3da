#include "align/extension/ungapped_checks.hpp"

#include <weft/pipeline/gpu_executor.hpp>

#include "align/batch/gpu_module.hpp"

namespace gpualign::gpu {

void add_ungapped_forms(weft::Registry& registry) {
  cuda::add_gpu_stage<ExtendUngapped<Segment>>(registry);
  cuda::add_gpu_stage<ExtendUngapped<Candidate>>(registry);
}

}  // namespace gpualign::gpu

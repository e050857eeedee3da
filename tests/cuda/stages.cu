#include "support/stages.hpp"

#include <weft/pipeline/gpu_executor.hpp>

namespace weft::testing::stages {

void add_gpu_stages(Registry& registry) {
  cuda::add_gpu_stages<Spread, DropThirds, Sieve, Digest>(registry);
  cuda::add_gpu_stage<Tally>(registry);
  cuda::add_gpu_stage<CountUp>(registry);
  cuda::add_gpu_stage<CountUpAsRange>(registry);
  cuda::add_gpu_stage<CountUpOdd>(registry);
  cuda::add_gpu_stage<RunningSums>(registry);
  cuda::add_gpu_stage<Visit>(registry);
  cuda::add_gpu_stage<StoreList>(registry);
  cuda::add_gpu_stage<SumList>(registry);
  cuda::add_gpu_stage<CountSiblings>(registry);
  cuda::add_gpu_stage<Faulty>(registry);
}

}  // namespace weft::testing::stages

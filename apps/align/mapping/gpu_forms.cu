#include <weft/pipeline/gpu_executor.hpp>

#include "align/chaining/gpu_gap_fill.hpp"
#include "align/extension/gpu_pair_alignment.hpp"
#include "align/mapping/kernel_list.hpp"
#include "align/mapping/kernels.hpp"

namespace gpualign {

void add_gpu_forms(weft::Registry& registry) {
  const auto add = [&]<class S>(const char* /*name*/, std::type_identity<S>, auto... /*generate*/) {
    weft::cuda::add_gpu_stage<S>(registry);
  };
  for (const bool exhaustive : {false, true}) list_kernels(exhaustive, add);
}

}  // namespace gpualign

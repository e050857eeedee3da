#include <weft/kernels/smith_waterman/gpu/in_stage.hpp>
#include <weft/pipeline/gpu_executor.hpp>

#include "align/chaining/gpu_gap_fill.hpp"
#include "align/mapping/kernel_list.hpp"
#include "align/mapping/kernels.hpp"
#include "align/search/stages.hpp"

namespace gpualign {

search::Align search::align_on(weft::cuda::GpuArrays& arrays) {
  return [&arrays](const weft::sw::Options& options, auto pairs, auto alignments) {
    arrays.counters +=
        weft::sw::gpu::align(arrays.stream, pairs, alignments, options, arrays.schedule);
  };
}

void add_gpu_forms(weft::Registry& registry) {
  const auto add = [&]<class S>(const char* /*name*/, std::type_identity<S>, auto... /*generate*/) {
    weft::cuda::add_gpu_stage<S>(registry);
  };
  for (const bool exhaustive : {false, true}) list_kernels(exhaustive, add);
  weft::cuda::add_gpu_stage<search::EachTarget>(registry);
  weft::cuda::add_gpu_stage<search::ScoreTargets>(registry);
  weft::cuda::add_gpu_stage<search::KeepTop>(registry);
  weft::cuda::add_gpu_stage<search::AlignTargets>(registry);
}

}  // namespace gpualign

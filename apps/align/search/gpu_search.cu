#include <weft/kernels/smith_waterman/gpu/align.hpp>
#include <weft/pipeline/gpu_executor.hpp>

#include "align/search/filters/stages.hpp"
#include "align/search/kernels.hpp"
#include "align/search/stages.hpp"

namespace gpualign::search {

Align align_on(weft::cuda::GpuArrays& arrays, const Scope& /*scope*/) {
  return [&arrays](const weft::sw::Options& options, auto pairs, auto alignments) {
    arrays.counters +=
        weft::sw::gpu::align(arrays.stream, pairs, alignments, options, arrays.schedule);
  };
}

void add_gpu_forms(weft::Registry& registry) {
  weft::cuda::add_gpu_stage<EachTarget>(registry);
  weft::cuda::add_gpu_stage<ScanTargets<weft::sw::ScanKind::gapped>>(registry);
  weft::cuda::add_gpu_stage<ScanTargets<weft::sw::ScanKind::gapless>>(registry);
  weft::cuda::add_gpu_stage<JoinSeeds>(registry);
  weft::cuda::add_gpu_stage<SeededWindows>(registry);
  weft::cuda::add_gpu_stage<ScoreTargets>(registry);
  weft::cuda::add_gpu_stage<KeepTop>(registry);
  weft::cuda::add_gpu_stage<AlignTargets>(registry);
}

}  // namespace gpualign::search

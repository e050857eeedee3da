#include "align/mapping/gpu_dp_forms.hpp"

#include <weft/pipeline/gpu_executor.hpp>

#include "align/chaining/gpu_gap_fill.hpp"
#include "align/chaining/piece_alignment.hpp"
#include "align/extension/window_alignment.hpp"

namespace gpualign {

void add_gpu_dp_forms(weft::Registry& registry) {
  weft::cuda::add_gpu_stage<AlignWindows<DnaTask::banded>>(registry);
  weft::cuda::add_gpu_stage<AlignWindows<DnaTask::local>>(registry);
  weft::cuda::add_gpu_stage<FillGaps>(registry);
  weft::cuda::add_gpu_stage<ExtendEnds>(registry);
}

}  // namespace gpualign

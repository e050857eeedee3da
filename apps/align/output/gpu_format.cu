#include <weft/pipeline/gpu_executor.hpp>

#include "align/output/format_stage.hpp"

namespace gpualign {

void add_gpu_format(weft::Registry& registry) {
  weft::cuda::add_gpu_stage<FormatRecords>(registry);
}

}  // namespace gpualign

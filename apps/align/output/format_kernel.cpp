#include "align/output/format_kernel.hpp"

#include <string>

#include <weft/pipeline/cpu_executor.hpp>

#include "align/output/format_stage.hpp"

namespace gpualign {

void add_format_kernel(weft::Registry& registry) {
  if (!registry.contains(kFormatKernel))
    registry.add(std::string(kFormatKernel), weft::stage_entry<FormatRecords>());
}

}  // namespace gpualign

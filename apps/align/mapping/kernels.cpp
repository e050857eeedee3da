#include "align/mapping/kernels.hpp"

#include <weft/pipeline/cpu_executor.hpp>

#include "align/mapping/kernel_list.hpp"
#include "align/output/format_kernel.hpp"

namespace gpualign {

void add_aligner_kernels(weft::Registry& registry, bool exhaustive) {
  list_kernels(exhaustive, [&]<class S>(const char* name, std::type_identity<S>, auto... generate) {
    if (!registry.contains(name)) registry.add(name, weft::stage_entry<S>(generate...));
  });
  add_format_kernel(registry);
}

}  // namespace gpualign

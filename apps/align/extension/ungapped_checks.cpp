#include "align/extension/ungapped_checks.hpp"

#include <weft/pipeline/cpu_executor.hpp>

#include "align/extension/modules.hpp"

namespace gpualign {

void add_ungapped_checks(weft::Registry& registry) {
  registry.add("ungapped_check", weft::stage_entry<ExtendUngapped<Segment>>())
      .add("short_extension", weft::stage_entry<ExtendUngapped<Candidate>>());
}

}  // namespace gpualign

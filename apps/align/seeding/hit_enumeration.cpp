#include <weft/pipeline/cpu_executor.hpp>

#include "align/seeding/enumeration_stage.hpp"
#include "align/seeding/modules.hpp"

namespace gpualign {

void add_hit_enumeration(weft::Registry& registry) {
  registry.add("enumerate_hits", weft::stage_entry<EnumerateHits>());
}

}  // namespace gpualign

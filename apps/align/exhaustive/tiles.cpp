#include <weft/pipeline/cpu_executor.hpp>

#include "align/exhaustive/modules.hpp"
#include "align/exhaustive/stages.hpp"

namespace gpualign {

void add_tiles(weft::Registry& registry) {
  registry.add("tile_reference", weft::stage_entry<TileReference>())
      .add("best_window", weft::stage_entry<BestWindow>())
      .add("flank_alignment", weft::stage_entry<FlankAlignment>())
      .add("rate_best", weft::stage_entry<RateBest>());
}

}  // namespace gpualign

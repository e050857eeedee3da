#include "align/mapping/kernels.hpp"

#include "align/chaining/modules.hpp"
#include "align/exhaustive/modules.hpp"
#include "align/extension/modules.hpp"
#include "align/mapq/modules.hpp"
#include "align/pairing/modules.hpp"
#include "align/seeding/modules.hpp"

namespace gpualign {

void add_aligner_kernels(weft::Registry& registry, bool exhaustive) {
  if (exhaustive) {
    add_window_scans(registry);
    add_tiles(registry);
  } else {
    add_seeding(registry);
    add_hit_enumeration(registry);
    add_ungapped_checks(registry);
    add_triage(registry);
    add_review(registry);
    add_thorough_seeds(registry);
    add_long_gaps(registry);
    add_gapped_alignment(registry);
    add_chaining(registry);
    add_piece_alignment(registry);
    add_mate_rescue(registry);
    add_choice(registry);
  }
}

}  // namespace gpualign

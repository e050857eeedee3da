// The kernels that the aligner's designs are made of. Each takes a Context.
#pragma once

#include <weft/core/registry.hpp>

namespace gpualign {

/// Adds those of a seeded search, or else those of an exhaustive one. No design can mix the two,
/// since they need different databases.
void add_aligner_kernels(weft::Registry& registry, bool exhaustive);

// Each file of this folder adds its own.
void add_seeding(weft::Registry& registry);
void add_hit_enumeration(weft::Registry& registry);
void add_ungapped_checks(weft::Registry& registry);
void add_triage(weft::Registry& registry);
void add_review(weft::Registry& registry);
void add_thorough_seeds(weft::Registry& registry);
void add_long_gaps(weft::Registry& registry);
void add_gapped_alignment(weft::Registry& registry);
void add_chaining(weft::Registry& registry);
void add_piece_alignment(weft::Registry& registry);
void add_mate_rescue(weft::Registry& registry);
void add_choice(weft::Registry& registry);
void add_window_scans(weft::Registry& registry);
void add_search(weft::Registry& registry);

}  // namespace gpualign

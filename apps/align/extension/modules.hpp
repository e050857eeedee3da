// Registers the modules that extend hits to alignments, first without gaps and then with them.
#pragma once

#include <weft/core/registry.hpp>

namespace gpualign {

void add_ungapped_checks(weft::Registry& registry);
void add_triage(weft::Registry& registry);
void add_review(weft::Registry& registry);
void add_long_gaps(weft::Registry& registry);
void add_gapped_alignment(weft::Registry& registry);
void add_window_scans(weft::Registry& registry);

}  // namespace gpualign

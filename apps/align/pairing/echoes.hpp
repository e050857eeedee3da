// In a tandem repeat, a read fits again a few periods along. Seeds miss such copies where the
// repeat is frequent, and rescue gives only the best in its window, yet each is as good a partner
// for the mate as the placement that was found.
#pragma once

#include <vector>

#include "align/stages/context.hpp"

namespace gpualign {

/// So many would cost what its mismatches, gaps and clips do.
int substitutions_in(const Context& context, const Placement& placement);

/// Adds the nearest places on either side where the whole read fits, without gaps, nearly as well.
void add_echoes(const Context& context, const Placement& placement, std::vector<Placement>& echoes);

}  // namespace gpualign

// In a tandem repeat, a read fits again a few periods along. Seeds miss such copies where the
// repeat is frequent, and Smith-Waterman gives only the best alignment in its window, yet each copy
// is a rival to the placement that was found, and as good a partner for its mate.
#pragma once

#include <vector>

#include "align/batch/context.hpp"

namespace gpualign {

/// Adds the nearest places on either side where the same CIGAR fits nearly as well.
void add_tandem_copies(const Context& context, const Placement& placement,
                       std::vector<Placement>& copies);

}  // namespace gpualign

// In a tandem repeat, a read aligns again a few periods away. Seeds miss such copies where the
// repeat is frequent, and Smith-Waterman gives only the best alignment in its window. Yet each copy
// competes with the placement that was found, and may pair as well with the mate.
#pragma once

#include <vector>

#include "align/batch/context.hpp"

namespace gpualign {

/// Appends to `copies` the nearest positions on either side at which the placement's CIGAR aligns
/// nearly as well.
void add_tandem_copies(const Context& context, const Placement& placement,
                       std::vector<Placement>& copies);

}  // namespace gpualign

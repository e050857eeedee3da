// How an alignment of a long read ranks among its others, and how far it can be trusted.
#pragma once

#include <cstdint>
#include <span>

#include "align/batch/context.hpp"

namespace gpualign {

/// A read with fewer errors than this is accurate.
inline constexpr ErrorRate kAccurate = 2 * kPercent;

/// The placement's score, as if each long gap were one event. The gap then costs little more than a
/// short one, and inserted bases count as aligned, if as many are aligned on each side of them.
int adjusted_score_of(const Context& context, const Placement& placement);

/// The error rate that the qualities of its bases and the other reads of the input lead one to
/// expect of a placement. It is the higher of the two.
ErrorRate expected_errors(const Context& context, const Placement& placement);

/// Whether so many bases are at least nine tenths of the read.
bool span_the_read(const Context& context, ReadIndex read, std::int64_t bases);

/// Lowers the `most_quality` of those of a read's placements that have far more errors than are
/// expected. Such a one is likely to be another copy of a repeat whose true copy is not in the
/// reference. `errors` has the error rate of each.
void doubt_the_poor(const Context& context, std::span<Placement> placements,
                    std::span<const ErrorRate> errors);

}  // namespace gpualign

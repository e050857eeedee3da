// The score by which a long read's placements are ranked, and the limit that their error rates put
// on MAPQ.
#pragma once

#include <cstdint>
#include <span>

#include "align/batch/context.hpp"

namespace gpualign {

/// A read whose error rate is below this counts as accurate.
inline constexpr ErrorRate kAccurate = 2 * kPercent;

/// A long read's `adjusted_score`: the placement's score, as if each long gap were one event. Such
/// a gap costs little more than a short one. Inserted bases count as aligned, up to the number of
/// bases on the shorter side of the insertion.
int adjusted_score_of(const Context& context, const Placement& placement);

/// The error rate to expect of a placement: the higher of the input's typical rate and the rate
/// that the placement's base qualities predict.
ErrorRate expected_errors(const Context& context, const Placement& placement);

/// Whether `bases` is at least 90% of the read's length.
bool span_the_read(const Context& context, ReadIndex read, std::int64_t bases);

/// Lowers the MAPQ limit, `max_mapq`, of each of a read's placements that has far more errors
/// than expected. Such a placement is likely to be on another copy of a repeat whose true copy is
/// not in the reference. `errors` has the error rate of each placement.
void limit_mapq_by_error_rate(const Context& context, std::span<Placement> placements,
                              std::span<const ErrorRate> errors);

}  // namespace gpualign

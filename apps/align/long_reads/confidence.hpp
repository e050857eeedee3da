// How an alignment of a long read ranks among its others, and how far it can be trusted.
#pragma once

#include "align/stages/context.hpp"

namespace gpualign {

/// The placement's score, as if each long gap were one event. The gap then costs little more than a
/// short one, and inserted bases count as aligned, if as many are aligned on each side of them.
int merit_of(const Context& context, const Placement& placement);

/// The error rate that the qualities of its bases and the other reads of the input lead one to
/// expect of a placement. It is the higher of the two.
ErrorRate expected_errors(const Context& context, const Placement& placement);

/// Whether it leaves at most a tenth of its read unaligned.
bool spans_its_read(const Context& context, const Placement& placement);

/// The highest mapping quality of a placement with this error rate. One that is far worse than
/// expected is likely to be another copy of a repeat whose true copy is not in the reference.
int most_quality_at(const Context& context, const Placement& placement, ErrorRate errors);

}  // namespace gpualign

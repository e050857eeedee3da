#pragma once

#include "align/input/alignment_decoder.hpp"
#include "align/job/job.hpp"

namespace gpualign {

/// The reference for the job's reads in CRAM: its `cram_reference`, or else `mapped_to` unless that
/// is null. It is read and copied only if a file needs it. Both arguments must outlive the result.
GiveReference cram_reference_of(const Job& job, const Reference* mapped_to);

}  // namespace gpualign

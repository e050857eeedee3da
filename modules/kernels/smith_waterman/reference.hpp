#pragma once

#include <weft/kernels/smith_waterman/alignment.hpp>

namespace weft::sw {

/// The plain recurrence over whole matrices, which every variant must equal in every field.
Alignment align_reference(const Pair& pair, const Options& options);

}  // namespace weft::sw

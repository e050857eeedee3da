#pragma once

#include <weft/kernels/smith_waterman/alignment.hpp>

namespace weft::sw {

/// Aligns a pair by the scalar recurrence over the whole matrix. Every variant must give the same
/// result, in every field.
Alignment align_reference(const Pair& pair, const Options& options);

}  // namespace weft::sw
